// Repair patterns: what kind of mistake the edits mend. The names follow Sobreira et al. 2018.
import { groupBy } from '../../support/maps.ts';
import type { Pattern } from '../result.ts';
import { nodesChanged, type TreeEdit } from './edits.ts';
import { isCallable, isStatement, nodesOf, pathOf, type Tree } from './tree.ts';

type Test = (tree: Tree) => boolean;

const typed =
  (types: RegExp): Test =>
  ({ type }) =>
    types.test(type);
const isElse: Test = ({ type, role }) => role === 'alternate' && type === 'BlockStatement';
const isBranch: Test = (tree) => /^(IfStatement|SwitchStatement|SwitchCase)$/.test(tree.type) || isElse(tree);
const isLoop = typed(/^(For|ForIn|ForOf|While|DoWhile)Statement$/);
const isCall = typed(/^(Call|New)Expression$/);
const isNot: Test = ({ type, label }) => type === 'UnaryExpression' && label === '!';
const isNothing: Test = ({ type, label }) =>
  type === 'Identifier' ? label === 'undefined' : ['null', '"undefined"', 'void'].includes(label);
const isReference: Test = (tree) => /Identifier$|^(Member|This)Expression$/.test(tree.type) && !isNothing(tree);

const isConstant: Test = ({ type, label, children }) =>
  /^(Literal|TemplateElement|JSXText)$/.test(type) ||
  (type === 'Identifier' && /^([A-Z][A-Z\d_]+|undefined|NaN|Infinity)$/.test(label)) ||
  (/^(UnaryExpression|TemplateLiteral|ArrayExpression|ObjectExpression)$/.test(type) && children.every(isConstant));

const isArithmetic: Test = (tree) =>
  /^(Binary|Assignment|Unary|Update)Expression$/.test(tree.type) &&
  /^(([-+*/%&|^~]|\*\*|<<|>>>?)=?|x?(\+\+|--)x?)$/.test(tree.label) &&
  !isConstant(tree);

const isLogic: Test = (tree) =>
  tree.type === 'LogicalExpression' || isNot(tree) || (tree.type === 'BinaryExpression' && !isArithmetic(tree));

const isWrapper: Test = (tree) =>
  isStatement(tree) || isCall(tree) || /^(Conditional|Await)Expression$/.test(tree.type);

/** Whether the function around a value reads a property of it, calls it or iterates over it. */
function isDereferenced(value: Tree): boolean {
  let scope = value;
  while (scope.parent && !isCallable(scope)) scope = scope.parent;
  return nodesOf(scope).some(
    ({ shape, role, parent }) =>
      shape === value.shape &&
      (/^(object|callee)$/.test(role) || (role === 'right' && parent!.type === 'ForOfStatement')),
  );
}

function isNullCheck(tree: Tree): boolean {
  const { type, label, flags, children } = tree;
  if (flags.includes('optional')) return /^(Member|Call)Expression$/.test(type);
  if (type === 'BinaryExpression') return /^[!=]==?$/.test(label) && children.some(isNothing);
  if (label === '??' || label === '??=') return true;
  if (label === '||' && /^(Object|Array)Expression$/.test(children[1].type)) return true;
  // A test for truth guards against null only if the value is an object.
  const tested = label === '&&' || isNot(tree) ? children : children.filter(({ role }) => role === 'test');
  return type !== 'SwitchCase' && tested.some((each) => isReference(each) && isDereferenced(each));
}

function addsNullCheck(edit: TreeEdit): boolean {
  const { gone, come } = nodesChanged(edit);
  // The checks inside a new function guard nothing that was there.
  const inNewFunction = new Set(edit.kind === 'update' ? [] : come.filter(isCallable).flatMap((each) => nodesOf(each)));
  const checks = come.filter((node) => !inNewFunction.has(node) && isNullCheck(node));
  const widens = edit.kind === 'update' && /^[!=]=$/.test(edit.after!.label) && isNullCheck(edit.after!);
  return widens || checks.length > gone.filter(isNullCheck).length;
}

function isInitial(tree: Tree): boolean {
  return pathOf(tree).some(({ role, parent }) => {
    if (parent?.type === 'AssignmentExpression' && role === 'right')
      return pathOf(parent).at(-1)!.parent?.parent?.parent?.label === 'constructor';
    return /^(VariableDeclarator init|PropertyDefinition value|AssignmentPattern right)$/.test(
      `${parent?.type} ${role}`,
    );
  });
}

const isCallee: Test = ({ role, parent }) => role === 'callee' || (role === 'property' && parent!.role === 'callee');

function statementPatterns({ kind }: TreeEdit, tree: Tree): (Pattern | false)[] {
  const computes = /^(ExpressionStatement|VariableDeclaration)$/.test(tree.type) || isLoop(tree);
  return [
    kind === 'move' && 'code move',
    kind === 'insert' && isBranch(tree) && 'conditional block',
    kind === 'insert' && computes && 'missing computation',
    kind === 'delete' && nodesOf(tree).slice(1).some(isStatement) && 'block removal',
  ];
}

function expressionPatterns({ kind, before, after }: TreeEdit, tree: Tree): (Pattern | false)[] {
  const sides = { wrap: [after!], unwrap: [before!] }[kind as string] ?? [before ?? [], after ?? []].flat();
  const isSwap = kind === 'update' || kind === 'replace';
  const isConstantSwap = isSwap && sides.every(isConstant) && (kind === 'replace' || tree.children.length === 0);
  const isRenamed = kind === 'replace' || before?.label !== after?.label;
  const isDeclared = /^(id|params|key|local|typeName)$/.test(tree.role);
  const isLengthened =
    sides[0].type === 'MemberExpression' && !isSwap && before && after && isReference(before) && isReference(after);
  const isOperand = !isConstantSwap && !(tree.role === 'left' && tree.parent!.type === 'AssignmentExpression');
  const operator = (test: Test): boolean => sides.some(test) || (isOperand && test(tree.parent!));
  return [
    isConstantSwap && 'constant change',
    operator(isArithmetic) && 'arithmetic expression',
    (operator(isLogic) || (kind === 'replace' && tree.role === 'test')) && 'logic expression',
    (isCallee(tree) || (tree.role === 'arguments' && !/wrap$/.test(kind) && !isSwap)) && 'API fix',
    kind === 'replace' && sides.every(isCall) && 'API fix',
    !isCallable(tree) && isInitial(tree) && 'initialisation fix',
    ((isSwap && isRenamed && !isConstantSwap && !isDeclared && sides.every(isReference)) || !!isLengthened) &&
      'wrong reference',
    kind === 'move' && tree.role !== 'arguments' && 'code move',
  ];
}

function patternsOfEdit(edit: TreeEdit): (Pattern | false)[] {
  const { kind, before, after } = edit;
  const tree = (after ?? before)!;
  return [
    ...(isStatement(tree) ? statementPatterns : expressionPatterns)(edit, tree),
    kind === 'wrap' && isWrapper(after!) && 'wrap',
    kind === 'unwrap' && isWrapper(before!) && 'unwrap',
    addsNullCheck(edit) && 'missing null check',
  ];
}

/** The same for the same edit in another place. A wrapper may be put around different code. */
function signatureOf(edit: TreeEdit): string {
  const { gone, come } = nodesChanged(edit);
  return JSON.stringify([
    edit.kind,
    ...[gone, come].map((nodes) => nodes.map(({ type, label, flags }) => [type, label, flags])),
  ]);
}

export function patternsOf(edits: TreeEdit[]): Pattern[] {
  const statementOf = ({ before, after }: TreeEdit): Tree => pathOf((after ?? before)!).at(-1)!;
  const repeats = [
    ...groupBy(
      edits.filter(({ kind }) => kind !== 'move'),
      signatureOf,
    ).values(),
  ];
  const deleted = new Set(
    edits.flatMap(({ kind, before }) => (kind === 'delete' && isStatement(before!) ? before! : [])),
  );
  const nextOf = (tree: Tree): Tree => tree.parent!.children[tree.parent!.children.indexOf(tree) + 1];
  const all: (Pattern | false)[] = [
    ...edits.flatMap(patternsOfEdit),
    repeats.some((same) => new Set(same.map(statementOf)).size > 1) && 'copy-paste',
    [...deleted].some((tree) => deleted.has(nextOf(tree))) && 'block removal',
  ];
  return all.filter((pattern) => pattern !== false);
}
