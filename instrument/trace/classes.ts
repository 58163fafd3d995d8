// Classes keep their text, with types, modifiers and decorators. Only the code inside them is replaced.
//
//   class A { k = a; }   =>   class A {
//                               static #mark = defineClass(this, TAG, …);
//                               k = (() => (c = constructing(), define(step(WRITE, c, a, a$), this, 'k', a), a))();
//                             }
//
// A field stays a field, so it is still defined and not assigned, at the time that the language says.
import { FunctionFlag } from '../../trace/format.ts';
import { isTypeOnly, keyName, spanOf, type ClassNode, type Node, type NodeOf } from '../ast.ts';
import { classItself, classText } from '../compiler-syntax.ts';
import type { Replacement } from '../output.ts';
import { probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { declare, locals, methodCode, within } from './functions.ts';
import { privateSlot } from './members.ts';
import { computedKey } from './patterns.ts';
import { statements } from './statements.ts';
import { hold, inline, sequence, step } from './traced.ts';

type Field = NodeOf<'PropertyDefinition' | 'AccessorProperty'>;

export function classCode(context: Context, node: ClassNode, label = ''): string {
  const tag = context.output.header(
    context.site({ kind: 'class', name: node.id?.name ?? label }, node),
    FunctionFlag.Constructor,
  );
  let constructorTag = '0';
  const owner = { node, tag, onTag: (its: string): void => void (constructorTag = its) };
  const inside = (expressionNode: Node): string =>
    context.fn.scoped(() => `(${inline(expression(context, expressionNode))})`);
  const heritage: Replacement[] = node.superClass ? [[node.superClass, inside(node.superClass)]] : [];

  const members = node.body.body.flatMap((member): Replacement[] => {
    if (isTypeOnly(member)) return [];
    if (member.type === 'StaticBlock')
      return [[member, `static{${scopedBody(context, member, member.body, context.control)}}`]];
    if (member.type === 'MethodDefinition') {
      if (member.value.body === null) return [];
      const key: Replacement[] = member.computed ? [[member.key, inside(member.key)]] : [];
      return [
        ...key,
        [member.value, methodCode(context, member.value, member, member.kind === 'constructor' ? { owner } : {})],
      ];
    }
    return field(context, member as Field, node);
  });

  const hasFields = node.body.body.some(
    (member) => 'value' in member && member.type !== 'MethodDefinition' && !member.static && member.value,
  );
  const stamp = (made: string): string => probe('defineClass', made, tag, constructorTag, hasFields);
  return classText(context.output, node, [...heritage, ...members], stamp);
}

/** Statements that run once, in a scope of their own, because of `control`. */
export function scopedBody(context: Context, home: Node, body: Node[], control: string): string {
  return within(context, body, (fn) => {
    const code = statements(context, body);
    return `${declare('var', locals(context, home))}${fn.govern('entry', control)};${code}`;
  });
}

function field(context: Context, node: Field, owner: ClassNode): Replacement[] {
  const replacements: Replacement[] = [];
  let key =
    node.key.type === 'PrivateIdentifier'
      ? privateSlot(context, node.key)
      : node.computed
        ? ''
        : context.quote(keyName(node.key));
  if (node.computed) {
    key = context.fn.local(`key${node.start}`);
    const computed = context.fn.scoped(() => computedKey(context, node.key));
    replacements.push([node.key, sequence([...computed.before, `(${key}=${computed.code})`])]);
  }
  const initial = node.value;
  if (initial === null) return replacements;

  const outerControl = context.control;
  const code = within(context, [], (fn) => {
    const entry = fn.local('this');
    const folding = context.folds && !node.static ? [`${fn.local('f')}=${probe('currentFold')}`] : [];
    Object.assign(context, { control: entry, guard: [], statement: spanOf(node) });
    const label = node.computed ? '[computed]' : keyName(node.key);
    const value = hold(
      context,
      expression(context, initial, { key: node.computed ? key : context.quote(label), label }),
    );
    const made = step(context, 'write', node, value, {
      target: spanOf(node.key),
      operand: spanOf(initial),
      lines: [context.lineAt(node.key.start)],
    });
    const holder = node.static ? classItself(owner) : 'this';
    const record = probe('define', made, holder, key, value.code, node.key.type === 'PrivateIdentifier');
    const start = `${entry}=${node.static ? outerControl : probe('constructing')}`;
    // An initialiser has no place for locals, but an arrow function does, and keeps its `this` and `super`.
    return `(()=>{${declare('var', locals(context, initial))}return(${[...folding, start, ...value.before, record, value.code].join()})})()`;
  });
  const ends = context.file.text[node.end - 1] === ';';
  return [
    ...replacements,
    [initial, code],
    ...(ends ? [] : [[{ start: node.end, end: node.end }, ';'] as Replacement]),
  ];
}
