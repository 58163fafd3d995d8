// The parts of TypeScript that leave code behind.
//
//   enum E { A = 1 }   =>   enum E { A = 1 }; define(step(ELEMENT, c, E.A), E, 'A', E.A, false);
//
// The project's compiler still writes that code, and the steps are added beside it.
import { keyName, spanOf, targetsOf, walk, type Node, type NodeOf } from '../ast.ts';
import { plainEnum } from '../compiler-syntax.ts';
import { scopedBody } from './classes.ts';
import { probe, type Context } from './context.ts';
import { leaf, step, type Use } from './traced.ts';
import { originOfVariable } from './variables.ts';

export function enumDeclaration(context: Context, node: NodeOf<'TSEnumDeclaration'>): string {
  const { name } = node.id;
  const { members } = node.body;
  const slotOf = (member: string): string => probe('originByName', name, context.quote(member));
  const names = members.map(({ id }) => keyName(id));
  const visible = context.scopes.visibleAt(node);

  const steps = members.map((member, i) => {
    // A member without an initialiser counts on from the one before.
    const uses: Use[] = member.initializer || i === 0 ? [] : [{ origin: slotOf(names[i - 1]), spans: [] }];
    walk(member.initializer ?? member.id, (each) => {
      if (each.type !== 'Identifier' || each === member.id) return;
      const binding = visible.find((candidate) => candidate.name === each.name);
      const origin = names.includes(each.name)
        ? slotOf(each.name)
        : binding && originOfVariable(context, each.name, binding);
      if (origin !== undefined) uses.push({ origin, spans: [spanOf(each)] });
    });
    const value = leaf(context, member, `${name}[${context.quote(names[i])}]`, { uses });
    context.statement = spanOf(member);
    return probe(
      'define',
      step(context, 'element', member, value, { target: spanOf(member.id) }),
      name,
      context.quote(names[i]),
      value.code,
      false,
    );
  });
  return `${plainEnum(context.output, node)}${steps.join()};`;
}

export function namespace(
  context: Context,
  node: NodeOf<'TSModuleDeclaration'> & { body: NodeOf<'TSModuleBlock'> },
): string {
  return context.output.splice(node, [[node.body, `{${scopedBody(context, node, node.body.body, context.control)}}`]]);
}

/** In a namespace, an exported variable is also a property. */
export function exportedProperties(context: Context, owner: NodeOf<'TSModuleDeclaration'>, declaration: Node): string {
  if (declaration.type !== 'VariableDeclaration') return '';
  const object = keyName(owner.id.type === 'TSQualifiedName' ? owner.id.right : owner.id);
  const targets = targetsOf(declaration) as NodeOf<'Identifier'>[];
  const isHidden = context.scopes.declaredBy(owner).some(({ name }) => name === object);
  return (isHidden ? [] : targets)
    .map(
      (target) =>
        `${probe('define', context.shadowOf(context.scopes.resolve(target)!), object, context.quote(target.name), target.name, false)};`,
    )
    .join('');
}
