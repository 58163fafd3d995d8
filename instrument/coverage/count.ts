// The coverage mode: a counter for each statement, and two for each predicate. The switch and mutate modes build on it.
//
//   if (a) {             ;counters[0]++;if (truthy(a, 1)) {;counters[3]++;
//     f();          =>     f();
//   }                    }
//
// Text is only inserted, and never a line break, so every line keeps its number. A statement's counter follows the token
// before it, so that most code keeps its columns too. The sketches of these modes leave out the runtime's name.
import { insertions, type CountedMutant } from '../../trace/counters.ts';
import type { Span } from '../../trace/format.ts';
import { isFunction, isTypeOnly, keyName, parentOf, spanOf, unwrap, walk, type Node, type NodeOf } from '../ast.ts';
import { isRequireCall } from '../compiler-syntax.ts';
import type { Parsed } from '../parse.ts';
import { bareAssertionOf, isInSourceTest, isTestDeclaration } from '../test-code.ts';
import type { CountDraft } from './finish.ts';
import { Insertions } from './insertions.ts';

export interface Counting {
  text: string;
  output: Insertions;
  /** Returns the first of its two counters. */
  addPredicate(span: Span): number;
  /** Returns the counter of their mutation point; nothing outside any statement. */
  addMutants(mutants: Pick<CountedMutant, 'operator' | 'span' | 'text'>[]): number | undefined;
}

/** What a mode adds to the counters of statements. It is given each node, outer ones first. */
export type Probing = (counting: Counting, node: Node) => void;

/** Where a node is: indexes of its function, and of its statement in that function. */
interface Around {
  owner?: number;
  statement?: number;
}

const isDirective = (node: Node): boolean => node.type === 'ExpressionStatement' && typeof node.directive === 'string';
const isDefinition = (node: Node): boolean => isFunction(unwrap(node)) || /^Class(Decl|Expr)/.test(unwrap(node).type);

/** Whether a statement does something of its own when it is reached. */
export function isCounted(node: Node): boolean {
  if (isTypeOnly(node) || isDirective(node)) return false;
  if (node.type === 'VariableDeclaration') return node.declarations.some(({ init }) => init !== null);
  if (node.type === 'ExportNamedDeclaration') return node.declaration !== null && isCounted(node.declaration);
  if (node.type === 'ExportDefaultDeclaration') return !/Declaration$|DeclareFunction/.test(node.declaration.type);
  return /Statement$|^TSExportAssignment$/.test(node.type) && !/^(Block|Empty)/.test(node.type);
}

export function statementsOf(node: Node): Node[] | undefined {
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

function nameOf(node: Node & { id: Node | null }, text: string): string {
  const holder = parentOf(node) as Node & Partial<Record<'id' | 'key' | 'left', Node>>;
  const named = node.id ?? holder.key ?? (holder.type === 'VariableDeclarator' ? holder.id : holder.left);
  return named === undefined || named === node ? '(anonymous)' : text.slice(named.start, named.end).split(/[\s:]/)[0];
}

function importOf(node: Node): string | undefined {
  const specifier =
    node.type === 'CallExpression' && isRequireCall(node)
      ? node.arguments.at(0)
      : 'source' in node
        ? node.source
        : undefined;
  return specifier?.type === 'Literal' ? keyName(specifier) : undefined;
}

/** Decorators may stand before the `export` that starts a statement. */
function startOf(node: Node): number {
  const declared = ('declaration' in node && node.declaration) || node;
  return Math.min(node.start, ('decorators' in declared ? declared.decorators?.[0]?.start : undefined) ?? Infinity);
}

/** What `toString` shows of a function or a class. */
function definitionOf(node: Node, parent: Node): Span {
  const isMethod =
    parent.type === 'MethodDefinition' || (parent.type === 'Property' && (parent.method || parent.kind !== 'init'));
  return spanOf(isMethod && parent.value === node ? parent : node);
}

export function count({ path, text, lines, program }: Parsed, firstCounter: number, probings: Probing[]): CountDraft {
  const declaresTests = program.body.some(isTestDeclaration);
  const source: CountDraft['source'] = {
    path,
    statements: [],
    predicates: [],
    mutants: [],
    functions: [],
    imports: [],
    declaresTests,
  };
  const output = new Insertions(text);
  const around = new Map<Node | null, Around>();
  /** For each statement in a list, where its counter goes. */
  const gaps = new Map<Node, number>();
  const definitions: Span[] = [];
  let nextCounter = firstCounter;
  let here: Around = {};

  function countStatement(node: Node, parent: Node, outer: Around): boolean {
    if (gaps.has(node) && isCounted(node)) output.open(gaps.get(node)!, insertions.betweenStatements(nextCounter));
    else if (standsAlone(node, parent, outer))
      output.open((bareAssertionOf(node) ?? node).start, insertions.beforeExpression(nextCounter));
    else if (!isBody(node, parent) || !isCounted(node)) return false;
    // A long chain of `else if` must not get twice as deep.
    else if (node.type === 'IfStatement') output.open(node.test.start, insertions.beforeExpression(nextCounter));
    else output.open(node.start, insertions.beforeBody(nextCounter));
    source.statements.push({ span: spanOf(node), counter: nextCounter++, owner: outer.owner });
    return true;
  }

  /**
   * Node words the message of a bare `assert(x)` from the file at the call's column, which a probe before it would move. Since
   * Node 22 it takes the code as it runs, with any probe in it, and only the first line of that.
   */
  function guardAssertion(node: Node): void {
    const argument = node.type === 'CallExpression' ? bareAssertionOf(node) : undefined;
    if (argument === undefined) return;
    const callee = text.slice(node.start, (node as NodeOf<'CallExpression'>).callee.end);
    if (!/^[\w$.]+$/.test(callee) || argument.type === 'SequenceExpression') return;
    const line = lines.lineOf(node.start);
    // The guard makes the error, so it starts on the line of the call if it can.
    const after = node.start + callee.length;
    const start = /^\(\s*$/.test(text.slice(after, argument.start)) ? after + 1 : argument.start;
    const guard = [
      output.open(start, insertions.beforeAsserted()),
      output.close(argument.end, insertions.afterAsserted(callee, text.slice(node.start, node.end))),
    ];
    if (line === lines.lineOf(node.end)) output.dropIfAlone(guard, lines.startOf(line), argument.end);
  }

  const counting: Counting = {
    text,
    output,
    addPredicate(span) {
      if (here.statement !== undefined)
        source.predicates.push({ span, counter: nextCounter, statement: here.statement });
      return (nextCounter += 2) - 2;
    },
    addMutants(mutants) {
      const { statement } = here;
      if (statement === undefined) return undefined;
      source.mutants.push(
        ...mutants.map((mutant, variant) => ({ ...mutant, counter: nextCounter, variant, statement })),
      );
      return nextCounter++;
    },
  };

  const first = program.body.find((node) => !isDirective(node));
  const header = first && output.reserve(startOf(first));
  walk(program, (node, parent) => {
    // Tests get no counters, so that they are neither ranked nor changed.
    if (isTypeOnly(node) || isInSourceTest(node)) return false;
    here = around.get(parent) ?? {};
    if (parent && countStatement(node, parent, here)) here = { ...here, statement: source.statements.length - 1 };
    guardAssertion(node);
    for (const probing of probings) probing(counting, node);
    if (isFunction(node) || /^Class(Decl|Expr)/.test(node.type)) definitions.push(definitionOf(node, parent!));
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
  return { text, source, insertions: output.finish(), definitions, nextCounter };
}
