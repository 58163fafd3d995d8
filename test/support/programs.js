// Random programs, one statement a line. `#n#` is a literal that may be changed, `W(x)` wraps each value that
// decides a branch or a key, and `T(x)` each whose truth does.
export function randomSource(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % below;
  };
}

const VARIABLES = ['a', 'b', 'c', 'd'];

export function generate(random) {
  const pick = (list) => list[random(list.length)];
  const choose = (...makers) => pick(makers)();
  let names = 0;
  const literal = () => `#${1 + random(9)}#`;
  const variable = () => pick(VARIABLES);
  const index = (depth) => `W(Math.abs(${value(depth)}) % 3)`;
  const property = () => `${pick(['o', 'p'])}.${pick(['x', 'y'])}`;
  const test = (depth) => `W(${value(depth)} ${pick(['<', '>', '!=='])} ${value(0)})`;
  const place = () =>
    choose(
      variable,
      variable,
      property,
      () => `list[${index(0)}]`,
      () => 'box.held',
    );

  function value(depth) {
    if (depth === 0) return choose(literal, variable, variable, property);
    const inner = () => value(depth - 1);
    return choose(
      inner,
      () => `((${inner()} ${pick(['+', '-', '*'])} ${inner()}) % 97)`,
      () => `(${test(depth - 1)} ? ${inner()} : ${inner()})`,
      () => `(T(${inner()} % 2) || ${inner()})`,
      () => `list[${index(depth - 1)}]`,
      () => `(map.get(${index(depth - 1)}) ?? ${inner()})`,
      () => `mix(${inner()}, ${inner()})`,
      () => `mix.call(null, ...[${inner()}, ${inner()}])`,
      () => `(${variable()} = ${inner()})`,
      () => `${variable()}++`,
      () => 'counter()',
      () => 'box.held',
      () => `(list.reduce((sum, item) => sum + item, ${inner()}) % 97)`,
      () => `[...pair(${inner()}, ${inner()})][${random(2)}]`,
      () => `JSON.parse(JSON.stringify(o)).${pick(['x', 'y'])}`,
      () => `String(${inner()}).length`,
    );
  }

  function block(depth, jumps) {
    return Array.from({ length: 1 + random(3) }, () => statement(depth - 1, jumps)).flat();
  }

  function statement(depth, jumps) {
    const simple = [
      () => `${place()} = ${value(2)};`,
      () => `${place()} = ${value(1)};`,
      () => `${place()} = ${literal()};`,
      () => `${place()} += ${value(1)};`,
      () => `[${variable()}, ${property()}] = [${value(1)}, ${value(0)}];`,
      () => `({ x: ${variable()}, z: ${variable()} = ${value(0)} } = o);`,
      () =>
        pick([
          'p = o;',
          'p = { ...o };',
          `p = { x: ${value(0)}, y: ${value(0)} };`,
          `Object.assign(o, { y: ${value(1)} });`,
        ]),
      () =>
        pick([
          'list.reverse();',
          'list.push(list.shift());',
          `list.splice(1, 1, ${value(0)});`,
          'list.sort((x, y) => W(Math.sign(x - y)));',
        ]),
      () => `list = list.map((item) => (item + ${value(0)}) % 97);`,
      () => `map.set(${index(0)}, ${value(1)});`,
      ...(jumps.length > 0 ? [() => `if (${test(1)}) ${pick(jumps)};`] : []),
    ];
    const inLoop = [...jumps, 'break', 'continue'];
    const name = `v${names++}`;
    const compound = [
      () => [`if (${test(1)}) {`, ...block(depth, jumps), '} else {', ...block(depth, jumps), '}'],
      () => [`for (let ${name} = 0; W(${name} < #2#); ${name}++) {`, ...block(depth, inLoop), '}'],
      () => [`for (const ${name} of list.slice(1)) {`, `${variable()} += ${name};`, ...block(depth, inLoop), '}'],
      () => [
        `switch (${index(1)}) {`,
        'case 0:',
        ...block(depth, jumps),
        'case 1:',
        ...block(depth, [...jumps, 'break']),
        'default:',
        ...block(depth, jumps),
        '}',
      ],
      () => [
        'try {',
        ...block(depth, [...jumps, `throw ${value(0)}`]),
        `} catch (${name}) {`,
        `${variable()} = ${name};`,
        '} finally {',
        ...block(1, []),
        '}',
      ],
      () => ['(() => {', ...block(depth, ['return']), '})();'],
    ];
    return depth > 0 && random(3) === 0 ? choose(...compound) : choose(...simple);
  }

  return [
    ...VARIABLES.map((name) => `let ${name} = ${literal()};`),
    ...['const o = {', `x: ${literal()},`, `y: ${literal()},`, '};', `let p = { x: ${literal()}, y: ${literal()} };`],
    ...['let list = [', `${literal()},`, `${literal()},`, `${literal()},`, '];', 'const map = new Map();'],
    ...[
      'const box = new (class {',
      `#v = ${literal()};`,
      'get held() { return this.#v; }',
      'set held(n) { this.#v = n; }',
      '})();',
    ],
    ...['function mix(x, y) {', `if (W(x > ${literal()})) return y;`, `d = (d + ${literal()}) % 97;`, 'return x;', '}'],
    ...['function* pair(x, y) {', `yield x + ${literal()};`, 'yield y;', '}'],
    `const counter = ((n) => () => n++)(${literal()});`,
    ...Array.from({ length: 10 }, () => statement(2, [])).flat(),
    `const result = ${value(1)};`,
    'return [result, a, b, c, d, o, p, list, [...map]];',
  ];
}
