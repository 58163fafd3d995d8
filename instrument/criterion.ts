// Works out, from the text alone, what `FILE:LINE[:EXPR]` asks for.
import { nearest } from '../support/nearest.ts';
import { refuse, type ProblemCode } from '../support/problem.ts';
import { isFunction, isTypeOnly, parentOf, targetsOf, unwrap, walk, type Node } from './ast.ts';
import { parseExpression, type Parsed } from './parse.ts';
import type { Scopes } from './scopes.ts';

export type Target =
  /** The value that is written to this variable or member. */
  | { kind: 'write'; node: Node }
  | { kind: 'value'; node: Node }
  /** Just before this statement: a path that the line does not mention, or with none only that it runs. */
  | { kind: 'before'; node: Node; path?: Node };

/** With the code of its condition, if it has one. */
export type Watched = Target & { condition?: string };

interface Line {
  writes: Node[];
  /** Outermost first. */
  values: Node[];
  statements: Node[];
}

const EXPRESSION = /Expression$|^(Identifier|Literal|TemplateLiteral|JSXElement|JSXFragment|MetaProperty)$/;
const STATEMENT = /Statement$|^(Variable|ExportDefault|Class|TSEnum)Declaration$/;
const WRAPPER = /^(Block|Labeled|Empty)Statement$/;

const sameText = (a: string, b: string): boolean => squeeze(a) === squeeze(b);

/** Spacing and the style of quotes make no difference. */
function squeeze(text: string): string {
  return text.replace(/(['"])((?:\\.|(?!\1).)*)\1|\s+/g, (_, quote?: string, inside?: string) =>
    quote ? `"${inside}"` : '',
  );
}

function writtenBy(node: Node): Node[] {
  if (node.type === 'VariableDeclarator') {
    const declaration = parentOf(node) as Node & { kind: string };
    const inLoopHead = /^For(In|Of)/.test(parentOf(declaration)!.type);
    return node.init || declaration.kind !== 'var' || inLoopHead ? targetsOf(node.id) : [];
  }
  if (node.type === 'AssignmentExpression') return targetsOf(node.left);
  if (node.type === 'UpdateExpression') return targetsOf(node.argument);
  if (node.type === 'CatchClause') return node.param ? targetsOf(node.param) : [];
  if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') {
    return node.left.type === 'VariableDeclaration' ? [] : targetsOf(node.left);
  }
  return isFunction(node) ? node.params.flatMap(targetsOf) : [];
}

/** Whether an identifier or literal is only a name here. */
function isName(node: Node, parent: Node): boolean {
  const fields = parent as unknown as Record<string, unknown>;
  if (fields.key === node || fields.property === node) return !fields.computed;
  const declares = fields.id === node || fields.label === node || fields.meta === node;
  return declares || /^(Import|Export)(?!Expression|DefaultDeclaration)/.test(parent.type) || fields.directive != null;
}

export function scan({ program, lines }: Parsed, line: number): Line {
  const found: Line = { writes: [], values: [], statements: [] };
  const targets = new Set<Node>();
  walk(program, (node, parent) => {
    if (lines.lineOf(node.start) > line || lines.lineOf(node.end) < line || isTypeOnly(node)) return false;
    for (const target of writtenBy(node)) targets.add(target);
    if (STATEMENT.test(node.type) && !WRAPPER.test(node.type)) found.statements.push(node);
    // A link of a chain belongs to the line where it ends.
    const isLink = node.type === 'MemberExpression' && lines.lineOf(node.end) === line;
    const isCall = node.type === 'CallExpression' && lines.lineOf(node.callee.end) === line;
    if (lines.lineOf(node.start) !== line && !isLink && !isCall) return true;
    if (targets.has(node)) found.writes.push(node);
    else if (
      EXPRESSION.test(node.type) &&
      !isName(node, parent!) &&
      !isMethod(parent!) &&
      parent!.type !== 'ChainExpression'
    ) {
      found.values.push(node);
    }
    return true;
  });
  return found;
}

function isMethod(parent: Node): boolean {
  return (
    parent.type === 'MethodDefinition' || (parent.type === 'Property' && (parent.method || parent.kind !== 'init'))
  );
}

const contains = (outer: Node, inner: Node): boolean => outer.start <= inner.start && inner.end <= outer.end;

function functionAround(node: Node): Node {
  let above = parentOf(node)!;
  while (!isFunction(above) && above.type !== 'Program') above = parentOf(above)!;
  return above;
}

/** With no expression: what the line writes, else what it passes to its call, else what it evaluates. */
function principal(found: Line, startsHere: (node: Node) => boolean): Target[] {
  const depth = (node: Node): number => functionAround(node).start;
  const outermost = Math.min(...[...found.writes, ...found.values].map(depth));
  const writes = found.writes.filter((node) => depth(node) === outermost);
  if (writes.length > 0) return writes.map((node) => ({ kind: 'write', node }));
  const tops = found.values.filter((node) => !found.values.some((other) => other !== node && contains(other, node)));
  const values = tops.flatMap((node) => {
    const isStatement = node.type === 'CallExpression' && parentOf(node)!.type === 'ExpressionStatement';
    const given = isStatement
      ? node.arguments.map((each) => (each.type === 'SpreadElement' ? each.argument : each))
      : [];
    return given.length > 0 ? given : [node];
  });
  if (values.length > 0) return values.map((node) => ({ kind: 'value', node }));
  return found.statements
    .filter(startsHere)
    .slice(-1)
    .map((node) => ({ kind: 'before', node }));
}

/** The variables of a path such as `a.b[i]`; nothing if it is no path. */
export function variablesOf(path: Node): string[] | undefined {
  if (path.type === 'Identifier') return [path.name];
  if (path.type === 'ThisExpression') return [];
  if (path.type !== 'MemberExpression' || path.property.type === 'PrivateIdentifier') return undefined;
  const before = variablesOf(path.object);
  if (!path.computed || path.property.type === 'Literal') return before;
  return before && path.property.type === 'Identifier' ? [...before, path.property.name] : undefined;
}

export function resolveCriterion(
  parsed: Parsed,
  scopes: () => Scopes,
  line: number,
  expression?: string,
  start?: number,
): Target[] {
  const { path: file, lines, text } = parsed;
  const refuseHere = (code: ProblemCode, message: string, help: string): never =>
    refuse(code, message, help, { file, line, text: line <= lines.count ? lines.textOf(line) : undefined });
  if (line > lines.count)
    refuseHere(
      'no-such-line',
      `${file} has only ${lines.count} lines`,
      'Check the line number, and that the file is saved.',
    );

  const found = scan(parsed, line);
  const startsHere = (node: Node): boolean => lines.lineOf(node.start) === line;
  const fallback = principal(found, startsHere);
  if (fallback.length === 0) {
    const hasCode = (at: number): boolean =>
      principal(scan(parsed, at), (node) => lines.lineOf(node.start) === at).length > 0;
    const near = [1, -1, 2, -2, 3, -3, 4, -4]
      .map((by) => line + by)
      .find((at) => at >= 1 && at <= lines.count && hasCode(at));
    const message = lines.textOf(line).trim() === '' ? `Line ${line} is blank` : `Line ${line} has no code that runs`;
    refuseHere(
      'no-code',
      message,
      near === undefined ? 'Pick a line with a statement.' : `The nearest line with code is ${near}.`,
    );
  }
  if (expression === undefined) return fallback;

  // An identifier's span takes in its type annotation.
  const textOf = (node: Node): string => (node.type === 'Identifier' ? node.name : text.slice(node.start, node.end));
  const matches = (node: Node): boolean => sameText(textOf(node), expression) && node.start === (start ?? node.start);
  if (found.writes.some(matches)) return found.writes.filter(matches).map((node) => ({ kind: 'write', node }));
  if (found.values.some(matches)) return found.values.filter(matches).map((node) => ({ kind: 'value', node }));
  const property = found.values.find((node) => {
    const parent = parentOf(node)!;
    return (
      (parent.type === 'Property' || parent.type === 'PropertyDefinition') &&
      parent.value === node &&
      matches(parent.key)
    );
  });
  if (property) return [{ kind: 'value', node: property }];

  const path = parseExpression(expression);
  const names = path && variablesOf(unwrap(path));
  const statement = found.statements.find(startsHere) ?? found.statements.at(-1);
  if (!path || !names || !statement) {
    return refuseHere(
      'unknown-expression',
      `\`${expression}\` is not part of this line`,
      'Give a variable, a path such as `order.items[0]`, or a piece of the line.',
    );
  }
  const visible = scopes()
    .visibleAt(statement)
    .map(({ name }) => name);
  const unknown = names.find(
    (name) => !visible.includes(name) && !(name in globalThis) && name !== 'module' && name !== 'exports',
  );
  if (unknown !== undefined) {
    const onLine = [...found.writes, ...found.values].flatMap((node) => (node.type === 'Identifier' ? node.name : []));
    const near = nearest(unknown, [...onLine, ...visible]).map((name) => `\`${name}\``);
    const others = [...new Set([...onLine, ...visible])].slice(0, 8).join(', ') || 'none';
    const help = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `Variables here: ${others}.`;
    refuseHere('unknown-variable', `There is no variable \`${unknown}\` at this line`, help);
  }
  return [{ kind: 'before', node: statement, path: unwrap(path) }];
}
