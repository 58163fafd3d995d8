import type { Origin } from '../../trace/format.ts';
import { append } from '../intrinsics.ts';
import type { Invocation } from './invocation.ts';

/** A value that an assertion is given. */
export interface Operand {
  value: unknown;
  origin: Origin;
}

export function operandsOf({ args, origins }: Invocation, first: number): Operand[] {
  const operands: Operand[] = [];
  for (let i = first; i < args.length; i++) append(operands, { value: args[i], origin: origins[i] });
  return operands;
}
