// Classes and their members.
//
//   class A extends B {        class A extends read(B) { static #$$w = classMade(this || {});
//     x = 1;              =>     x = literal(1);
//   }                          } declare(A)
//
// A class stays a class, since private names, `super` and the order of its fields cannot be written in any other way.
import { isTypeOnly, keyName, type ClassNode, type Node } from '../ast.ts';
import { classText } from '../compiler-syntax.ts';
import { probe, type Context } from './context.ts';
import { announcements } from './declarations.ts';
import { expression, isAnonymous } from './expressions.ts';
import { functionCode, method } from './functions.ts';
import { statements } from './statements.ts';

function member(context: Context, node: Node): string | undefined {
  if (node.type === 'MethodDefinition') return node.value.body === null ? undefined : method(context, node);
  const apart = <T>(emit: () => T): T => context.within({ canSuspend: false, lacksThis: false }, emit);
  if (node.type === 'StaticBlock') {
    const code = apart(() => statements(context, node.body));
    return `static{${announcements(context, node, node.body)}${code}}`;
  }
  if (node.type !== 'PropertyDefinition' && node.type !== 'AccessorProperty') return undefined;
  const { key, value, computed } = node;
  const replacements: [Node, string][] = computed ? [[key, expression(context, key)]] : [];
  const initial = (given: Node): string => {
    if (!computed) return expression(context, given, context.output.quote(keyName(key)));
    // Only the engine still knows the key, and it names only what stands there bare.
    if (!isAnonymous(given)) return expression(context, given);
    if (given.type === 'ClassExpression') return classCode(context, given);
    return 'params' in given ? functionCode(context, given as never, '', 'void 0').code : context.output.copy(given);
  };
  if (value !== null) replacements.push([value, apart(() => initial(value))]);
  return `${context.output.splice(node, replacements)};`;
}

/** A class keeps its text, with types, modifiers and decorators. */
export function classCode(context: Context, node: ClassNode): string {
  const heritage: [Node, string][] = node.superClass ? [[node.superClass, expression(context, node.superClass)]] : [];
  const site = context.site(node);
  const members = context.within({ holder: context.sites.length - 1 }, () =>
    node.body.body.flatMap((each): [Node, string][] => {
      const code = isTypeOnly(each) ? undefined : member(context, each);
      return code === undefined ? [] : [[each, code]];
    }),
  );
  return classText(context.output, node, [...heritage, ...members], (made) => probe('classMade', site, made));
}
