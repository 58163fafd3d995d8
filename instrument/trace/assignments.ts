// Assignments and updates, as a read and a write of one reference.
//
//   x += a * 2   =>   v = x + a * 2, x = v, x$ = step(WRITE, c, v, x$, a$)
//
// The object and the key of a target are evaluated once, and before the right side.
import { spanOf, unwrap, type Node, type NodeOf } from '../ast.ts';
import { fork } from './branches.ts';
import type { Context } from './context.ts';
import { expression, namedAs, operate, type Naming } from './expressions.ts';
import { foldedReplacement } from './folding.ts';
import { member, read, write } from './members.ts';
import { Bindings, destructure } from './patterns.ts';
import { combine, Effects, effectsOf, hold, pin, stepped, type Traced } from './traced.ts';
import { recordWrite, variable } from './variables.ts';

/** Something that can be assigned to, evaluated by `before`. */
export interface Reference {
  before: string[];
  read(): Traced;
  /** Evaluates the value, and writes it. */
  write(whole: Node, value: Traced): Traced;
}

export function reference(context: Context, given: Node, later: number): Reference {
  const node = unwrap(given);
  if (node.type === 'MemberExpression') {
    const target = member(context, node, Math.max(later, Effects.Steps));
    return {
      before: target.before,
      read: () => read(context, target),
      write(whole, value) {
        // A setter may change the variable that the value came from.
        const held = pin(
          context,
          value.converts ? hold(context, value) : value,
          value.atom === 'fixed' ? Effects.None : Effects.Steps,
        );
        const written = write(context, target, whole, held);
        return { ...written, before: [...held.before, ...written.before] };
      },
    };
  }
  if (node.type !== 'Identifier') throw new Error(`whyslice cannot assign to ${node.type}`);
  return {
    before: [],
    read: () => variable(context, node),
    write(whole, value) {
      const { before, code, atom, isPrimitive } = hold(context, value);
      const origin = context.fn.origin();
      const assigning = `${context.mark(node)}${node.name}=${code}`;
      const recording = `${origin}=${recordWrite(context, node, whole, value)}`;
      const replacing = context.folds ? foldedReplacement(context, node, whole, code, recording) : undefined;
      before.push(...(replacing === undefined ? [assigning, recording] : [replacing, assigning]));
      return { ...stepped(before, code, origin, whole, context.lineAt(node.start)), atom, isPrimitive };
    },
  };
}

/** V8 calls a function that is assigned to `A.prototype.m` `A.m` in stack traces. */
function labelOf(target: Node): string {
  if (target.type !== 'MemberExpression') return target.type === 'Identifier' ? target.name : '';
  const { property, computed } = target;
  const key =
    property.type === 'Literal'
      ? String(property.value)
      : computed
        ? '<computed>'
        : (property as NodeOf<'Identifier'>).name;
  return [labelOf(target.object), key === 'prototype' ? '' : key].filter(Boolean).join('.');
}

function namingFor(context: Context, node: NodeOf<'AssignmentExpression'>): Naming {
  const isBare = node.left.type === 'Identifier' && node.left.start === node.start;
  return isBare ? namedAs(context, labelOf(node.left)) : { label: labelOf(node.left) };
}

const after = (before: string[], value: Traced): Traced => ({ ...value, before: [...before, ...value.before] });

export function assignment(context: Context, node: NodeOf<'AssignmentExpression'>): Traced {
  const { left, right } = node;
  if (left.type === 'ArrayPattern' || left.type === 'ObjectPattern') {
    const value = pin(context, expression(context, right), Effects.Writes);
    const bindings = new Bindings('assign');
    context.fn.scoped(() => destructure(context, bindings, left, value, right));
    return { ...value, before: bindings.pending };
  }

  const later = effectsOf(context, right);
  const target = reference(context, left, later);
  const operator = node.operator.slice(0, -1);
  const emitRight = (): Traced => expression(context, right, namingFor(context, node));
  if (operator === '') return after(target.before, target.write(node, emitRight()));
  if (operator === '&&' || operator === '||' || operator === '??') {
    const branch = fork(context, node, left, operator, () => target.read());
    branch.before.push(`${branch.test}${branch.side(node, () => target.write(node, emitRight()))}`);
    return after(target.before, branch.result());
  }
  const old = pin(context, target.read(), later);
  return after(
    target.before,
    target.write(node, operate(context, old, operator, expression(context, right), left.end)),
  );
}

export function update(context: Context, node: NodeOf<'UpdateExpression'>): Traced {
  const target = reference(context, node.argument, Effects.None);
  const old = target.read();
  const [changed, result] = [context.fn.value(), context.fn.value()];
  const operation = node.prefix ? `${node.operator}${changed}` : `${changed}${node.operator}`;
  old.before.push(`${changed}=${old.code}`, `${result}=${operation}`);
  const written = target.write(node, combine([old], changed, { atom: 'fixed' }));
  return after(target.before, {
    ...written,
    code: result,
    uses: [{ ...written.uses[0], spans: [spanOf(node)] }],
    isPrimitive: true,
  });
}
