// The small changes that make mutants. Each operator looks at one expression, and offers other texts for it.
//
//   a + 1       =>   a - 1,  a,  1
//   a.push(x)   =>   a.unshift(x),  x
//
// An edit is shown to the user as a change of the source, so it brings any parentheses that it needs there.
import type { MutationOperator } from '../../trace/counters.ts';
import type { Span } from '../../trace/format.ts';
import { parentOf, spanOf, type Node } from '../ast.ts';
import { operatorAfter } from '../predicates.ts';

/** Other text for a span inside a node. */
export type Edit = [span: Span, text: string];
export type Operator = (node: Node, text: string) => Edit[];

const textOf = (node: Node, text: string): string => text.slice(node.start, node.end);
const PRIMARY = /^(Identifier|Literal|TemplateLiteral|(This|Member|Call|Chain|Array)Expression)$/;
/** Text that can stand wherever its node is an operand. */
const tight = (node: Node, text: string): string =>
  PRIMARY.test(node.type) ? textOf(node, text) : `(${textOf(node, text)})`;
const isOperand = (node: Node): boolean =>
  /^(Binary|Unary|Logical|Member|Await|TS\w+)Expression$/.test(parentOf(node)!.type);
const whole = (node: Node, ...texts: string[]): Edit[] => texts.map((each) => [spanOf(node), each]);
/** A part in the place of the whole. */
const lifted = (node: Node, text: string, ...parts: Node[]): Edit[] =>
  whole(
    node,
    ...parts.map((part) =>
      isOperand(node) || part.type === 'SequenceExpression' ? tight(part, text) : textOf(part, text),
    ),
  );

/** Reads `a: b c, d: e` as "b or c in the place of a, and e in that of d". */
const tableOf = (rows: string): Map<string, string[]> =>
  new Map(rows.split(/,\s*/).map((row) => [row.split(': ')[0], row.split(': ')[1].split(' ')]));

function swapping(table: Map<string, string[]>, node: Node, text: string): Edit[] {
  if (!('operator' in node) || !('left' in node)) return [];
  const at = operatorAfter(text, node.left);
  return (table.get(node.operator) ?? []).map((other) => [[at, at + node.operator.length], other]);
}

const ARITHMETIC = tableOf(
  '+: -, -: +, *: / +, /: *, %: /, **: *, &: |, |: &, ^: |, <<: >>, >>: <<, >>>: <<, +=: -= =, -=: += =, *=: /= =, /=: *=, |=: &= =, &=: |=',
);
const RELATIONAL = tableOf('<: <= >, <=: < >=, >: >= <, >=: > <=, ===: !== ==, !==: === !=, ==: != ===, !=: == !==');
const LOGICAL = tableOf('&&=: =, ||=: = ??=, ??=: = ||=');

const isText = (node: Node): boolean =>
  node.type === 'TemplateLiteral' ||
  (node.type === 'Literal' && typeof node.value === 'string') ||
  (node.type === 'BinaryExpression' && node.operator === '+' && isText(node.right));

const arithmetic: Operator = (node, text) => {
  if (node.type === 'UpdateExpression')
    return whole(node, textOf(node, text).replace(node.prefix ? /^../ : /..$/, node.operator === '++' ? '--' : '++'));
  if (node.type === 'UnaryExpression' && node.operator === '-') return lifted(node, text, node.argument);
  const edits = swapping(ARITHMETIC, node, text);
  if (node.type !== 'BinaryExpression' || edits.length === 0) return edits;
  return [...(isText(node) || isText(node.left) ? [] : edits), ...lifted(node, text, node.left, node.right)];
};

const relational: Operator = (node, text) => {
  const edits = swapping(RELATIONAL, node, text);
  // Loose and strict equality agree on `typeof`, and seldom differ on text.
  return node.type === 'BinaryExpression' && isText(node.right) && node.operator.length === 3
    ? edits.slice(0, 1)
    : edits;
};

const logical: Operator = (node, text) => {
  if (node.type !== 'LogicalExpression') return swapping(LOGICAL, node, text);
  const side = (part: Node): string =>
    /^(Binary|Unary)Expression$/.test(part.type) ? textOf(part, text) : tight(part, text);
  const joined = (operator: string): string => `${side(node.left)} ${operator} ${side(node.right)}`;
  const others = { '&&': ['||'], '||': isCondition(node) ? ['&&'] : ['&&', '??'], '??': ['||'] }[node.operator].map(
    joined,
  );
  return [
    ...lifted(node, text, node.left, node.right),
    ...whole(node, ...others.map((each) => (isOperand(node) ? `(${each})` : each))),
  ];
};

/** Whether only its truth matters. */
function isCondition(given: Node): boolean {
  let node = given;
  while (parentOf(node)!.type === 'LogicalExpression') node = parentOf(node)!;
  const parent = parentOf(node)!;
  return parent.type === 'UnaryExpression'
    ? parent.operator === '!'
    : parent.type !== 'SwitchCase' && 'test' in parent && parent.test === node;
}

const negation: Operator = (node, text) => {
  const parent = parentOf(node)!;
  const isTest = 'test' in parent && parent.test === node && parent.type !== 'SwitchCase';
  const isNot = node.type === 'UnaryExpression' && node.operator === '!';
  const opposite = isNot
    ? lifted(node, text, node.argument)
    : isTest && node.type !== 'BinaryExpression'
      ? whole(node, `!${tight(node, text)}`)
      : [];
  if (!isTest || node.type === 'Literal') return node.type === 'Literal' ? [] : opposite;
  return [...whole(node, 'false', ...(/^(If|Conditional)/.test(parent.type) ? ['true'] : [])), ...opposite];
};

const TAKES_POSITIONS = /^(slice|substring|substr|splice|charAt|charCodeAt|codePointAt|at|repeat|padStart|padEnd)$/;

function isPosition(node: Node): boolean {
  const parent = parentOf(node)!;
  if (node.type === 'MemberExpression' && !node.computed && /^(length|size)$/.test(node.property.name))
    return !isCondition(node);
  if (node.type !== 'Identifier' && node.type !== 'CallExpression') return false;
  if (parent.type === 'MemberExpression')
    return parent.property === node && node.type === 'Identifier' && /^([i-n]|.*(index|idx|pos).*)$/i.test(node.name);
  return (
    parent.type === 'CallExpression' && parent.callee !== node && TAKES_POSITIONS.test(methodOf(parent)?.name ?? '')
  );
}

const constant: Operator = (node, text) => {
  if (isPosition(node))
    return whole(
      node,
      ...['+', '-'].map((sign) =>
        isOperand(node) ? `(${textOf(node, text)} ${sign} 1)` : `${textOf(node, text)} ${sign} 1`,
      ),
    );
  if (node.type === 'Identifier' && node.name === 'undefined') return whole(node, 'null');
  if (node.type !== 'Literal') return [];
  const { value } = node;
  if (typeof value === 'boolean') return whole(node, String(!value));
  if (typeof value !== 'number') return node.raw === 'null' ? whole(node, 'undefined') : [];
  return whole(
    node,
    ...[...new Set([value + 1, value - 1, 0])].map((each) =>
      each < 0 && isOperand(node) ? `(${each})` : String(each),
    ),
  );
};

function patternsNear(pattern: string): string[] {
  const tokens = [...pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?|[^]/g)];
  const NEAR: Record<string, string[]> = {
    '+': ['*', ''],
    '*': ['+'],
    '?': [''],
    '^': [''],
    $: [''],
    '.': ['[^]', '\\.'],
    '\\d': ['\\w'],
    '\\w': ['.'],
    '\\s': ['.'],
  };
  return [
    ...(pattern.startsWith('^') ? [] : [`^${pattern}`]),
    ...(pattern.endsWith('$') ? [] : [`${pattern}$`]),
    ...tokens.flatMap(({ 0: token, index }) =>
      (token[0] === '[' ? ['.'] : (NEAR[token] ?? [])).map(
        (other) => pattern.slice(0, index) + other + pattern.slice(index + token.length),
      ),
    ),
  ];
}

function isValid(pattern: string, flags: string): boolean {
  try {
    return new RegExp(pattern, flags).source === pattern;
  } catch {
    return false;
  }
}

const MOST_PATTERNS = 10;

const string: Operator = (node) => {
  if (node.type === 'Literal' && 'regex' in node) {
    const { pattern, flags } = node.regex;
    const toggled = ['g', 'i'].map(
      (flag) => `/${pattern}/${flags.includes(flag) ? flags.replace(flag, '') : flags + flag}`,
    );
    const others = patternsNear(pattern)
      .filter((each) => isValid(each, flags))
      .slice(0, MOST_PATTERNS);
    return whole(node, ...toggled, ...others.map((each) => `/${each}/${flags}`));
  }
  if (node.type === 'TemplateLiteral' && parentOf(node)!.type !== 'TaggedTemplateExpression') return whole(node, "''");
  return node.type === 'Literal' && typeof node.value === 'string' ? whole(node, node.value === '' ? "' '" : "''") : [];
};

const returned: Operator = (node, text) => {
  const parent = parentOf(node)!;
  const isResult =
    parent.type === 'ReturnStatement' || (parent.type === 'ArrowFunctionExpression' && parent.body === node);
  if (!isResult || (node.type === 'Literal' && typeof node.value === 'boolean')) return [];
  const isTruth = /^(Logical|Unary)Expression$/.test(node.type) || swapping(RELATIONAL, node, text).length > 0;
  return isTruth ? whole(node, 'true', 'false') : whole(node, 'undefined', 'null', 'true');
};

const swappedArguments: Operator = (node, text) => {
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];
  return node.arguments.slice(1, 4).flatMap((second, i): Edit[] => {
    const first = node.arguments[i];
    const isBare = text.slice(first.end, second.start).trim() === ',';
    return isBare ? [[[first.start, second.end], `${textOf(second, text)}, ${textOf(first, text)}`]] : [];
  });
};

const SIMILAR = tableOf(
  `push: unshift, unshift: push, pop: shift, shift: pop, slice: substring, substring: substr slice, substr: substring, splice: slice,
  indexOf: lastIndexOf, lastIndexOf: indexOf, startsWith: endsWith includes, endsWith: startsWith includes, includes: startsWith,
  some: every, every: some, find: findLast filter, findIndex: findLastIndex, filter: find, map: flatMap, flatMap: map, reduce: reduceRight,
  min: max, max: min, floor: ceil round trunc, ceil: floor round, round: floor ceil, trunc: floor, toUpperCase: toLowerCase,
  toLowerCase: toUpperCase, trim: trimStart trimEnd, trimStart: trimEnd trim, trimEnd: trimStart trim, padStart: padEnd, padEnd: padStart,
  replace: replaceAll, replaceAll: replace, keys: values, values: keys, all: allSettled race, race: all, resolve: reject, reject: resolve,
  getDate: getDay getUTCDate, getDay: getDate, getHours: getUTCHours, getMonth: getUTCMonth, on: once, once: on, call: apply, apply: call`,
);
/** These give something like what they are called on. */
const REFINES =
  /^(trim\w*|to(Upper|Lower)Case|slice|substr(ing)?|filter|sort|reverse|concat|replace(All)?|flat|normalize|pad\w+)$/;

function methodOf(node: Node): (Node & { name: string }) | undefined {
  const callee = node.type === 'CallExpression' ? node.callee : undefined;
  return callee?.type === 'MemberExpression' && !callee.computed && callee.property.type === 'Identifier'
    ? callee.property
    : undefined;
}

const similarMethod: Operator = (node, text) => {
  if (node.type !== 'CallExpression') return [];
  const method = methodOf(node);
  const [only, ...more] = node.arguments;
  const isUsed = parentOf(node)!.type !== 'ExpressionStatement';
  const receiver =
    node.callee.type === 'MemberExpression' && node.callee.object.type !== 'Super' ? node.callee.object : undefined;
  // Without the call, the value goes on as it came.
  const passed =
    receiver && REFINES.test(method?.name ?? '')
      ? receiver
      : more.length === 0 && only?.type !== 'SpreadElement'
        ? only
        : undefined;
  return [
    ...(SIMILAR.get(method?.name ?? '') ?? []).map((other): Edit => [spanOf(method!), other]),
    ...(passed && isUsed && !isCondition(node) ? whole(node, tight(passed, text)) : []),
  ];
};

const optionalChain: Operator = (node, text) => {
  if (node.type !== 'MemberExpression' || /^(Super|ThisExpression|Literal)$/.test(node.object.type)) return [];
  const at = operatorAfter(text, node.object);
  const plain = node.computed ? '' : '.';
  return [node.optional ? [[at, at + 2], plain] : [[at, at + plain.length], '?.']];
};

export const OPERATORS: [MutationOperator, Operator][] = [
  ['negation', negation],
  ['relational', relational],
  ['logical', logical],
  ['arithmetic', arithmetic],
  ['constant', constant],
  ['string', string],
  ['return', returned],
  ['method', similarMethod],
  ['arguments', swappedArguments],
  ['chaining', optionalChain],
];
