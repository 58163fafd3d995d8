// The condition of `--where`. It runs inside the program, at the criterion, as a debugger's would.
import { nearest } from '../support/nearest.ts';
import { refuse } from '../support/problem.ts';
import { isFunction, keyName, targetsOf, walk, WRAPPER_NAMES, type Node } from './ast.ts';
import type { Target } from './criterion.ts';
import { parseExpression } from './parse.ts';
import type { Scopes } from './scopes.ts';

/** In a condition, the criterion's own value. */
const VALUE = '$value';
const CHANGES = /^(Assignment|Update|Await|Yield)Expression$/;

function isVariable(node: Node, parent: Node | null): boolean {
  const fields = (parent ?? {}) as Record<string, unknown>;
  return (
    node.type === 'Identifier' &&
    (fields.computed === true || (fields.key !== node && fields.property !== node) || fields.value === node)
  );
}

/** Returns code for a function of the criterion's value. Without `scopes`, its names are not checked. */
export function conditionAt(target: Target, text: string, scopes?: Scopes): string {
  const root =
    parseExpression(text) ??
    refuse(
      'bad-condition',
      `\`${text}\` is no expression`,
      "Write a condition, as in `{ where: 'parts.length === 0' }`.",
    );
  const visible = new Set([
    VALUE,
    'arguments',
    ...WRAPPER_NAMES,
    ...(scopes?.visibleAt(target.node).map(({ name }) => name) ?? []),
  ]);
  walk(root, (node, parent) => {
    if (node.type.startsWith('TS')) refuse('bad-condition', 'A condition is plain JavaScript', 'Leave out its types.');
    if (CHANGES.test(node.type) || (node.type === 'UnaryExpression' && node.operator === 'delete'))
      refuse('bad-condition', `\`${text}\` would change the program`, 'To compare, write `===`.');
    if (isFunction(node)) for (const each of node.params.flatMap(targetsOf)) visible.add(keyName(each));
    const name = isVariable(node, parent) ? keyName(node) : VALUE;
    if (scopes === undefined || visible.has(name) || name in globalThis) return;
    const [near] = nearest(name, [...visible]);
    refuse(
      'bad-condition',
      `There is no variable \`${name}\` at this line`,
      near ? `Did you mean \`${near}\`?` : `\`${VALUE}\` stands for the value that is asked about.`,
    );
  });
  // A declaration is watched before its variable has the value.
  const own = target.kind === 'write' && target.node.type === 'Identifier' ? `,${target.node.name}=${VALUE}` : '';
  // The parser was given an opening parenthesis first.
  return `(${VALUE}${own})=>(${text.slice(root.start - 1, root.end - 1)})`;
}
