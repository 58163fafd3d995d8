// The names by which models recognise functions and classes that they cannot import.
import { host } from '../host.ts';
import { lastIndexOf, peek, peekOwn, SafeMap, sliceText, split, startsWith } from '../intrinsics.ts';

/** The last name of the callee at a site of the program's, for a function that has no name of its own. */
export function lastNameAt(site: number): string {
  const text = site > 0 ? (host.quoteOf(site) ?? '') : '';
  return sliceText(text, lastIndexOf(text, '.') + 1);
}

/** A function's own name, or that of the function which it was bound from; empty if it has none. */
export function unboundNameOf(callee: unknown): string {
  const name = peekOwn(callee, 'name');
  return typeof name !== 'string' ? '' : startsWith(name, 'bound ') ? sliceText(name, 'bound '.length) : name;
}

export const classNameOf = (value: unknown): unknown => peekOwn(peek(value, 'constructor'), 'name');

/**
 * A row may list several names, with spaces between them.
 * @startup
 */
export function tableOf<T>(rows: [names: string, value: T][]): SafeMap<string, T> {
  const map = new SafeMap<string, T>();
  for (const { 0: names, 1: value } of rows) for (const name of split(names, ' ')) map.set(name, value);
  return map;
}
