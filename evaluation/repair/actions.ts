// Repair actions: which constructs an edit adds, removes or changes.
import type { Action, Construct } from '../result.ts';
import { nodesChanged, type TreeEdit } from './edits.ts';
import { childOf, isCallable, isStatement, pathOf, type Tree } from './tree.ts';

const CONSTRUCT_BY_TYPE: [RegExp, Construct][] = [
  [/^(Assignment|Update)Expression$/, 'assignment'],
  [/^(IfStatement|ConditionalExpression|SwitchStatement|SwitchCase)$/, 'conditional'],
  [/^(Binary|Logical|Unary|Await|Yield)Expression$/, 'expression'],
  [/^(For|ForIn|ForOf|While|DoWhile|Break|Continue)Statement$/, 'loop'],
  [/^(Call|TaggedTemplate|Import)Expression$/, 'call'],
  [/^(Arrow)?Function(Expression|Declaration)$|^MethodDefinition$/, 'function declaration'],
  [/^NewExpression$/, 'object instantiation'],
  [/^ReturnStatement$/, 'return'],
  [/^(VariableDeclarator|PropertyDefinition|Import\w*Specifier)$/, 'variable'],
  [/^TS(TypeAnnotation|TypeParameter\w*|(TypeAlias|Interface|Enum)Declaration|(As|Satisfies)Expression)$/, 'type'],
  [/^Class(Declaration|Expression)$/, 'type'],
];

function constructOf(tree: Tree): Construct | undefined {
  // This `break` ends a case, and belongs to no loop.
  if (tree.type === 'BreakStatement' && [tree.parent, tree.parent?.parent].some((each) => each?.type === 'SwitchCase'))
    return 'conditional';
  if (tree.role === 'alternate' && tree.type === 'BlockStatement') return 'conditional';
  return CONSTRUCT_BY_TYPE.find(([type]) => type.test(tree.type))?.[1];
}

function constructsIn(nodes: Tree[]): Construct[] {
  const initialises = nodes.some((node) => node.type === 'VariableDeclarator' && childOf(node, 'init'));
  return [...nodes.flatMap((node) => constructOf(node) ?? []), ...(initialises ? ['assignment' as const] : [])];
}

/** The constructs around a node, from the nearest up to the first that is more than an operator. */
function holdersOf(tree: Tree): Construct[] {
  const holders: Construct[] = [];
  let inner = tree;
  for (const outer of tree.parent ? pathOf(tree.parent) : []) {
    let construct = constructOf(outer);
    if (construct === 'variable' && /^(init|value)$/.test(inner.role)) construct = 'assignment';
    if (isCallable(outer) && inner.role === 'body') construct = 'return';
    if (construct !== undefined) holders.push(construct);
    if (construct !== undefined && construct !== 'expression') break;
    inner = outer;
  }
  return holders;
}

const isVariable = ({ type, role }: Tree): boolean =>
  type === 'Identifier' && !/^(callee|property|key|typeName)$/.test(role);

function changedBy({ kind, before, after }: TreeEdit): Construct[] {
  const tree = (after ?? before)!;
  if (tree.type === 'VariableDeclaration' && kind === 'update') return ['variable'];
  if (isStatement(tree) || tree.type === 'MethodDefinition' || tree.type === 'PropertyDefinition')
    return kind === 'update' || kind === 'move'
      ? constructsIn([tree, ...tree.children.filter((each) => !isStatement(each))]).slice(0, 1)
      : [];
  const own = kind === 'update' ? (isVariable(tree) ? 'variable' : constructOf(tree)) : undefined;
  if (own !== undefined && own !== 'expression' && own !== 'variable') return [own];
  const all = [own ?? [], holdersOf(tree)].flat();
  return all.length > 0 ? all : ['expression'];
}

export function actionsOf(edit: TreeEdit): Action[] {
  const { gone, come } = edit.kind === 'update' ? { gone: [], come: [] } : nodesChanged(edit);
  const [removed, added] = [constructsIn(gone), constructsIn(come)];
  return [
    ...added.map((each): Action => (removed.includes(each) ? `change ${each}` : `add ${each}`)),
    ...removed.filter((each) => !added.includes(each)).map((each): Action => `remove ${each}`),
    ...changedBy(edit).map((each): Action => `change ${each}`),
  ];
}
