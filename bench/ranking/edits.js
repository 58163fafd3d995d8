// The faults that are seeded into libraries. Their kinds follow those of the real bugs, so about half are omissions.
// No edit moves a line, and so each can name its faulty lines as the manifests do.
import { childrenOf, isFunction, parentOf, walk } from '../../dist/instrument/ast.js';
import { parse } from '../../dist/instrument/parse.js';

const OTHER_OPERATOR = { '<': '<=', '<=': '<', '>': '>=', '>=': '>', '+': '-', '-': '+', '&&': '||', '||': '&&' };
/** Each takes something out of a pattern: an anchor, a repetition, an option, a member of a class, or a flag. */
const WEAKENINGS = [
  /(?<=^\/)\^/,
  /\$(?=\/\w*$)/,
  /(?<=[\])\w])\+/,
  /(?<=[\])\w])\?/,
  /(?<=\[[^\]]+)[^\]\\-](?=\])/,
  /[gi]$/,
];

const isStatement = ({ type }) => /Statement$|^VariableDeclaration$/.test(type) && type !== 'BlockStatement';
const ancestorsOf = (node) => (parentOf(node) ? [parentOf(node), ...ancestorsOf(parentOf(node))] : []);
const siblingsOf = (node) => childrenOf(parentOf(node)).filter(isStatement);
const isInList = (node) => /^(BlockStatement|SwitchCase)$/.test(parentOf(node).type);

/** The parameters and the variables that its function has declared before a node. */
function namesBefore(node) {
  const home = ancestorsOf(node).find(isFunction);
  const blocks = ancestorsOf(node).filter((each) => each.type === 'BlockStatement' && each.start > home?.start);
  const declared = blocks.flatMap(({ body }) => body.flatMap(({ declarations = [] }) => declarations));
  const ids = [...(home?.params ?? []), ...declared.filter(({ end }) => end < node.start).map(({ id }) => id)];
  return ids.flatMap(({ name }) => name ?? []);
}

/** For each kind, the texts that a node can be replaced by. `textOf` gives that of any node. */
export const KINDS = {
  'omitted check': (node) => (node.type === 'IfStatement' && !node.alternate && isInList(node) ? [''] : []),
  'omitted statement': (node) =>
    node.type === 'ExpressionStatement' && /^(Assignment|Call)/.test(node.expression.type) && isInList(node)
      ? ['']
      : [],
  'omitted operand': (node, textOf) =>
    node.type === 'LogicalExpression' ? [node.left, node.right].map((each) => `(${textOf(each)})`) : [],
  'omitted case': (node, textOf) =>
    node.type === 'ConditionalExpression' ? [node.consequent, node.alternate].map((each) => `(${textOf(each)})`) : [],
  'omitted call': ({ type, callee, arguments: given, parent }, textOf) => {
    if (type !== 'CallExpression' || parent.type === 'ExpressionStatement') return [];
    if (callee.type === 'MemberExpression') return [textOf(callee.object)];
    return given.length === 1 && given[0].type !== 'SpreadElement' ? [`(${textOf(given[0])})`] : [];
  },
  'wrong operator': ({ type, operator, left, right }, textOf) =>
    /^(Binary|Logical)Expression$/.test(type) && operator in OTHER_OPERATOR
      ? [`((${textOf(left)}) ${OTHER_OPERATOR[operator]} (${textOf(right)}))`]
      : [],
  'wrong constant': ({ type, value, regex, raw, parent }) => {
    if (type !== 'Literal' || parent.key?.raw === raw) return [];
    if (regex) return WEAKENINGS.filter((part) => part.test(raw)).map((part) => raw.replace(part, ''));
    return typeof value === 'boolean' ? [`${!value}`] : typeof value === 'number' ? [`${value + 1}`] : [];
  },
  'wrong variable': (node) => {
    const { arguments: given = [], right, init, argument } = parentOf(node) ?? {};
    const isUse = node.type === 'Identifier' && [...given, right, init, argument].includes(node);
    const names = isUse ? namesBefore(node) : [];
    return names.includes(node.name) ? names.filter((name) => name !== node.name) : [];
  },
};

/** For an omitted statement, those before and after it; else the line of the edit, and that of its statement. */
function faultyLines(node, isOmitted, lines) {
  const around = [node, ...ancestorsOf(node)].filter(isStatement);
  if (!isOmitted) return [node, ...around.slice(0, 1)].map(({ start }) => lines.lineOf(start));
  const [before, after] = [-1, 1].map((by) => siblingsOf(node)[siblingsOf(node).indexOf(node) + by]);
  return [before ?? around[1], after].flatMap((each) => (each ? lines.lineOf(each.start) : []));
}

/** Each has its `kind`, the `start` of its node, its faulty `lines`, and a function that gives the changed text. */
export function editsOf(file, text) {
  const { program, lines, comments } = parse(file, text);
  const textOf = ({ start, end }) => text.slice(start, end);
  // A comment that was left behind would give an omission away.
  const withComments = (start) => {
    const comment = comments.find(([, end]) => end <= start && text.slice(end, start).trim() === '');
    return comment ? withComments(comment[0]) : start;
  };
  const edits = [];
  walk(program, (node) => {
    for (const [kind, replacementsOf] of Object.entries(KINDS))
      for (const by of replacementsOf(node, textOf)) {
        const apply = () => {
          const start = by === '' ? withComments(node.start) : node.start;
          const lost = text.slice(start, node.end).split('\n').length - by.split('\n').length;
          return text.slice(0, start) + by + '\n'.repeat(lost) + text.slice(node.end);
        };
        edits.push({ kind, file, start: node.start, lines: faultyLines(node, by === '', lines), apply });
      }
  });
  return edits;
}
