// The operations that probes carry out for the program. They are compiled in its realm, so that its primitives have
// their own prototypes, and its errors their own classes.
import { compileFunction, type Context } from 'node:vm';
import type { AnyFunction } from '../intrinsics.ts';

type Table = Record<string, (a: unknown, b?: unknown, c?: unknown) => unknown>;

export interface Operations {
  /** Each has the operators, `delete` and `set`. */
  sloppy: Table;
  strict: Table;
  unary: Table;
  get(object: unknown, key: unknown): unknown;
  /** Gives the operand as a number or bigint, and that plus or minus one. */
  step(operand: unknown, isUp: boolean): [old: unknown, changed: unknown];
  box(value: unknown): object;
  apply: typeof Reflect.apply;
  construct: typeof Reflect.construct;
  global: object;
  eval: AnyFunction;
  Function: AnyFunction;
  TypeError: typeof TypeError;
}

const BINARY = '+ - * / % ** << >> >>> < > <= >= == != === !== & | ^ in instanceof'.split(' ');
const UNARY = '+ - ~ ! typeof void'.split(' ');

const TABLE = `{
  __proto__: null, ${BINARY.map((operator) => `'${operator}': (a, b) => a ${operator} b`).join()},
  delete: (object, key) => delete object[key], set: (object, key, value) => (object[key] = value),
}`;

const SOURCE = `return {
  sloppy: ${TABLE},
  strict: (() => { 'use strict'; return ${TABLE}; })(),
  unary: { __proto__: null, ${UNARY.map((operator) => `'${operator}': (a) => ${operator} a`).join()} },
  get: (object, key) => object[key],
  step: (value, isUp) => [isUp ? value++ : value--, value],
  box: Object, apply: Reflect.apply, construct: Reflect.construct, global: globalThis, eval, Function, TypeError,
}`;

/** @startup */
export function operationsIn(parsingContext?: Context): Operations {
  return (compileFunction(SOURCE, [], { filename: import.meta.url, parsingContext }) as () => Operations)();
}
