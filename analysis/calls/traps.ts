// The traps of proxies. The engine calls them with arguments of its own making, which tell what is touched, and how.
import type { Origin } from '../../trace/format.ts';
import { findShadow } from '../heap/shadow.ts';
import { peek, split, type AnyFunction } from '../intrinsics.ts';
import { calleeOf, type Callee } from './callee.ts';
import { argumentOrigins, pass } from './invocation.ts';

type TrapName = keyof ProxyHandler<object>;

const READING = split('get has deleteProperty ownKeys getOwnPropertyDescriptor getPrototypeOf', ' ') as TrapName[];
const WRITING: TrapName[] = ['set', 'defineProperty'];

export function tracedTrapOf(handler: unknown, name: TrapName): Callee | undefined {
  const trap = peek(handler, name);
  const callee = typeof trap === 'function' ? calleeOf(trap as AnyFunction) : undefined;
  return callee?.tag ? callee : undefined;
}

/** Lets a handler's functions know that they are traps, when the engine calls them. */
export function markTraps(handler: unknown): void {
  for (let i = 0; i < READING.length; i++) {
    const callee = tracedTrapOf(handler, READING[i]);
    if (callee !== undefined) callee.trap ??= 'reading';
  }
  for (let i = 0; i < WRITING.length; i++) {
    const callee = tracedTrapOf(handler, WRITING[i]);
    if (callee !== undefined) callee.trap = 'writing';
  }
}

/** Whether traced code takes this operation over. That code then records what happens, and the operation must not. */
export function isTrapped(object: object, name: TrapName): boolean {
  const forwarder = findShadow(object)?.extra?.forwarder;
  if (forwarder?.target === undefined) return false;
  return tracedTrapOf(forwarder.handler, name) !== undefined || isTrapped(forwarder.target, name);
}

/** A trap takes the target, the key, a value if it writes one, and the receiver. All but the value are the `address`. */
export function passToTrap(control: Origin, address: Origin, value: Origin = address): void {
  pass(0, control, address, 4);
  argumentOrigins[0] = argumentOrigins[1] = argumentOrigins[3] = address;
  argumentOrigins[2] = value;
}
