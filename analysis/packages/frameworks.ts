// The packages that render components. Nearly all that they test is the state of their scheduler, which has been shaped
// by every component and every test before. So of what they test, only the program's own values count.
import { FIRST_SITE, type Origin, type StepId } from '../../trace/format.ts';
import { includes, isPlainArray, SafeInt32Array, SafeMap, split, startsWith } from '../intrinsics.ts';
import { join, siteOf, watchFlushes } from '../record/steps.ts';
import { packageOf, rememberFile } from './names.ts';

const FRAMEWORKS = split(
  'react react-dom scheduler preact svelte vue @vue/reactivity @vue/runtime-core @vue/runtime-dom',
  ' ',
);
const byTag = new SafeMap<number, boolean>();

let isFrameworkLoaded = false;

export const hasFramework = (): boolean => isFrameworkLoaded;

const isNamedAsFramework = (name: string): boolean =>
  includes(FRAMEWORKS, name) || startsWith(name, '@testing-library/');

export function isFramework(tag: number): boolean {
  if (!byTag.has(tag)) byTag.set(tag, isNamedAsFramework(packageOf(tag) ?? ''));
  return byTag.get(tag)!;
}

const PAGE_BITS = 16;
/** A bit for each word that has left the buffer, which is set where a step of the program's starts. */
const pages = new SafeMap<number, Int32Array>();
const wordOf = (step: StepId): number => (step & ((1 << PAGE_BITS) - 1)) >> 5;

function remember(step: StepId, site: number): void {
  if (site < FIRST_SITE) return;
  if (!pages.has(step >> PAGE_BITS)) pages.set(step >> PAGE_BITS, new SafeInt32Array(1 << (PAGE_BITS - 5)));
  pages.get(step >> PAGE_BITS)![wordOf(step)] |= 1 << (step & 31);
}

/** A file of a package is starting. It has the sites from `first` to `last`. */
export function loadingPackage(name: string, first: number, last: number): void {
  rememberFile(name, first, last);
  // Only a run with a framework pays for telling the program's older steps from others.
  if (!isNamedAsFramework(name)) return;
  isFrameworkLoaded = true;
  watchFlushes(remember);
}

export function isOfProgram(origin: Origin): boolean {
  const step = origin < 0 ? -origin : origin;
  const site = siteOf(step);
  return site === 0
    ? ((pages.get(step >> PAGE_BITS)?.[wordOf(step)] ?? 0) & (1 << (step & 31))) !== 0
    : site >= FIRST_SITE;
}

/** In `useEffect(callback, [a])`, the list decides when the callback runs, even if it is empty. */
export function tieToDependencies(args: unknown[], origins: Origin[]): void {
  if (args.length === 2 && typeof args[0] === 'function' && isPlainArray(args[1]))
    origins[0] = join(origins[0], origins[1]);
}
