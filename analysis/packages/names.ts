// Which package a site of the program's leads into, for an answer to name.
import { ARITY_BITS, FIRST_SITE, type Origin } from '../../trace/format.ts';
import { host } from '../host.ts';
import { append, SafeSet } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import { siteOf } from '../record/steps.ts';

const files: { name: string; first: number; last: number }[] = [];
const named = new SafeSet<number>();

export function rememberFile(name: string, first: number, last: number): void {
  append(files, { name, first, last });
}

/** The package of the function with this tag; nothing if `Function` has made that. */
export function packageOf(tag: number): string | undefined {
  const site = tag >> ARITY_BITS;
  for (let i = files.length - 1; i >= 0; i--) if (files[i].first <= site && site <= files[i].last) return files[i].name;
  return undefined;
}

export function notePackage(step: Origin, tag: number): void {
  const site = step > 0 ? siteOf(step) : 0;
  if (site < FIRST_SITE || named.has(site)) return;
  named.add(site);
  const name = packageOf(tag);
  if (name !== undefined) note({ type: 'package', site, name });
}

/** The function with this tag has taken too many steps to follow. */
export function noteBusy(tag: number): void {
  const name = packageOf(tag);
  if (name !== undefined) host.leavePlain(name);
}
