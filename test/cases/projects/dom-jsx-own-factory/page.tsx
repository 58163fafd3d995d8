const h = (type, props, ...children) => ({ type, props: { ...props, children: children.length > 1 ? children : children[0] } });
const name = 'Ada';
const width = 3 * 4;
const rest = {
  id: 'first',
  lang: 'en',
};
const page = (
  <main title={name}>
    {/* dropped */}
    <p {...rest}>
      Hello
    </p>
    <hr width={width} />
  </main>
);
const [text, rule] = page.props.children;
console.log(rule.props.width, text.props.id, text.props.children);
