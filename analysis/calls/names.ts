import { host } from '../host.ts';
import { lastIndexOf, sliceText } from '../intrinsics.ts';

/** The last name of the callee at a site of the program's, for a function that has no name of its own. */
export function lastNameAt(site: number): string {
  const text = site > 0 ? (host.quoteOf(site) ?? '') : '';
  return sliceText(text, lastIndexOf(text, '.') + 1);
}
