// Watches for criteria that their line does not evaluate. For `a.k`:
//
//   x = 1;   =>   watchPath(WATCH, c, () => [a$, a, 'k']); x = 1, …
//
// The probe follows the path by itself, so it runs no getter and throws nothing into the program.
import { keyName, type Node, type NodeOf } from '../ast.ts';
import { probe, type Context } from './context.ts';
import { single, type Use } from './traced.ts';
import { originOfVariable, thisUses } from './variables.ts';

/** The root and the keys of a path, as code. The origins of its variables go to `uses`. */
function partsOf(context: Context, statement: Node, path: Node, uses: Use[]): string[] {
  if (path.type === 'MemberExpression') {
    const isVariable = path.computed && path.property.type === 'Identifier';
    const before = partsOf(context, statement, path.object, uses);
    return [
      ...before,
      ...(isVariable ? partsOf(context, statement, path.property, uses) : [context.quote(keyName(path.property))]),
    ];
  }
  if (path.type === 'ThisExpression') {
    uses.push(...thisUses(context, statement));
    return ['this'];
  }
  const { name } = path as NodeOf<'Identifier'>;
  const origin = originOfVariable(
    context,
    name,
    context.scopes.visibleAt(statement).find((binding) => binding.name === name),
  );
  if (origin !== undefined) uses.push({ origin, spans: [] });
  return [name];
}

export function watchesBefore(context: Context, statement: Node): string {
  const watches = context.watchesOf(statement, 'before').map(([criterion, { path, condition }]) => {
    const uses: Use[] = [];
    const parts = path ? partsOf(context, statement, path, uses) : ['void 0'];
    const header = context.header({ kind: 'watch', name: `${criterion}` }, context.statement, { inputs: [[], []] });
    return `${probe('watchPath', header, context.control, `()=>[${single({ uses }).origin},${parts.join()}]`, ...(condition ? [condition] : []))};`;
  });
  return watches.join('');
}
