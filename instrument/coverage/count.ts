// The coverage mode: a counter for each statement, and two for each predicate.
//
//   if (a) {             ;c[0]++;if (truthy(a, 1)) {;c[3]++;
//     f();          =>     f();
//   }                    }
//
// A statement's counter follows the token before it, so that most code keeps its columns too.
import { insertions, type CountedSource } from '../../analysis/coverage/format.ts';
import { isFunction, isTypeOnly, keyName, parentOf, spanOf, unwrap, walk, type Node } from '../ast.ts';
import type { Locator } from '../output.ts';
import type { Parsed } from '../parse.ts';
import { isTestDeclaration } from '../test-code.ts';
import { Insertions } from './insertions.ts';

export interface Counted {
  code: string;
  source: CountedSource;
  locate: Locator;
  /** The first counter that is left for other files. */
  nextCounter: number;
}

/** Where a node is: indexes of its function, and of its statement in that function. */
interface Around {
  owner?: number;
  statement?: number;
}

const isDirective = (node: Node): boolean => node.type === 'ExpressionStatement' && typeof node.directive === 'string';
const isDefinition = (node: Node): boolean => isFunction(unwrap(node)) || /^Class(Decl|Expr)/.test(unwrap(node).type);

/** Whether a statement does something of its own when it is reached. */
function isCounted(node: Node): boolean {
  if (isTypeOnly(node) || isDirective(node)) return false;
  if (node.type === 'VariableDeclaration') return node.declarations.some(({ init }) => init !== null);
  if (node.type === 'ExportNamedDeclaration') return node.declaration !== null && isCounted(node.declaration);
  if (node.type === 'ExportDefaultDeclaration') return !/Declaration$|DeclareFunction/.test(node.declaration.type);
  return /Statement$|^TSExportAssignment$/.test(node.type) && !/^(Block|Empty)/.test(node.type);
}

function statementsOf(node: Node): Node[] | undefined {
  if (node.type === 'SwitchCase') return node.consequent;
  return /^(Program|BlockStatement|StaticBlock|TSModuleBlock)$/.test(node.type)
    ? (node as { body: Node[] }).body
    : undefined;
}

function isBody(node: Node, parent: Node): boolean {
  if (parent.type === 'IfStatement') return node !== parent.test;
  return (
    /^(For|ForIn|ForOf|While|DoWhile|With)Statement$/.test(parent.type) && (parent as { body: Node }).body === node
  );
}

/** Expressions that run outside any statement. A function there is left alone, as it would lose its inferred name. */
function standsAlone(node: Node, parent: Node, { statement }: Around): boolean {
  if (parent.type === 'ArrowFunctionExpression') return node === parent.body && node.type !== 'BlockStatement';
  if (parent.type === 'PropertyDefinition') return node === parent.value && !isDefinition(node);
  return parent.type === 'AssignmentPattern' && node === parent.right && statement === undefined && !isDefinition(node);
}

/** Whether V8 may quote this expression in a TypeError, as in "(a || b) is not iterable". */
function mayBeQuoted(node: Node): boolean {
  const parent = parentOf(node)!;
  if (/^(Logical|Member|Chain|Sequence|Binary|Unary)Expression$|^TS/.test(parent.type)) return mayBeQuoted(parent);
  if (parent.type === 'CallExpression' || parent.type === 'NewExpression') return parent.callee === node;
  if (parent.type === 'VariableDeclarator') return parent.id.type !== 'Identifier';
  if (parent.type === 'AssignmentExpression') return parent.left.type.endsWith('Pattern');
  return /^(ForOfStatement|SpreadElement|TaggedTemplateExpression)$/.test(parent.type);
}

function predicateOf(node: Node): Node | undefined {
  if (node.type === 'LogicalExpression') return mayBeQuoted(node) ? undefined : node.left;
  const isBranch = /^((If|For|While|DoWhile)Statement|ConditionalExpression)$/.test(node.type);
  return isBranch ? ((node as { test: Node | null }).test ?? undefined) : undefined;
}

function nameOf(node: Node & { id: Node | null }, text: string): string {
  const holder = parentOf(node) as Node & Partial<Record<'id' | 'key' | 'left', Node>>;
  const named = node.id ?? holder.key ?? (holder.type === 'VariableDeclarator' ? holder.id : holder.left);
  return named === undefined || named === node ? '(anonymous)' : text.slice(named.start, named.end).split(/[\s:]/)[0];
}

function importOf(node: Node): string | undefined {
  if ('source' in node && node.source?.type === 'Literal') return keyName(node.source);
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  return isRequire && node.arguments[0]?.type === 'Literal' ? keyName(node.arguments[0]) : undefined;
}

/** Decorators may stand before the `export` that starts a statement. */
function startOf(node: Node): number {
  const declared = ('declaration' in node && node.declaration) || node;
  return Math.min(node.start, ('decorators' in declared ? declared.decorators?.[0]?.start : undefined) ?? Infinity);
}

export function count({ path, text, lines, program }: Parsed, firstCounter: number): Counted {
  const declaresTests = program.body.some(isTestDeclaration);
  const source: CountedSource = {
    path,
    text,
    statements: [],
    predicates: [],
    functions: [],
    imports: [],
    declaresTests,
  };
  const output = new Insertions(text);
  const around = new Map<Node | null, Around>();
  /** For each statement in a list, where its counter goes. */
  const gaps = new Map<Node, number>();
  let nextCounter = firstCounter;

  function countStatement(node: Node, parent: Node, outer: Around): boolean {
    if (gaps.has(node) && isCounted(node)) output.open(gaps.get(node)!, insertions.betweenStatements(nextCounter));
    else if (standsAlone(node, parent, outer)) output.open(node.start, insertions.beforeExpression(nextCounter));
    else if (!isBody(node, parent) || !isCounted(node)) return false;
    // A long chain of `else if` must not get twice as deep.
    else if (node.type === 'IfStatement') output.open(node.test.start, insertions.beforeExpression(nextCounter));
    else output.open(node.start, insertions.beforeBody(nextCounter));
    source.statements.push({ span: spanOf(node), counter: nextCounter++, owner: outer.owner });
    return true;
  }

  function countPredicate(test: Node, isNullish: boolean, statement: number): void {
    if (test.type === 'SequenceExpression') return countPredicate(test.expressions.at(-1)!, isNullish, statement);
    output.open(test.start, insertions.beforePredicate(isNullish));
    output.close(test.end, insertions.afterPredicate(nextCounter));
    source.predicates.push({ span: spanOf(test), counter: nextCounter, statement });
    nextCounter += 2;
  }

  const first = program.body.find((node) => !isDirective(node));
  const header = first && output.reserve(startOf(first));
  walk(program, (node, parent) => {
    if (isTypeOnly(node)) return false;
    let here = around.get(parent) ?? {};
    if (parent && countStatement(node, parent, here)) here = { ...here, statement: source.statements.length - 1 };
    const test = predicateOf(node);
    if (test && here.statement !== undefined)
      countPredicate(test, node.type === 'LogicalExpression' && node.operator === '??', here.statement);
    if (isFunction(node)) here = { owner: source.functions.push({ span: spanOf(node), name: nameOf(node, text) }) - 1 };
    around.set(node, here);

    const opening = node.type === 'BlockStatement' ? node.start + 1 : undefined;
    statementsOf(node)?.forEach((each, i, all) => {
      gaps.set(each, each === first ? startOf(each) : (all[i - 1]?.end ?? opening ?? startOf(each)));
    });
    const specifier = importOf(node);
    if (specifier !== undefined) source.imports.push(specifier);
  });
  header?.(insertions.header(nextCounter));
  return { ...output.finish(lines), source, nextCounter };
}
