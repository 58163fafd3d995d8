// The packages that render components. Nearly all that they test is the state of their scheduler, which has been shaped
// by every component and every test before. So of what they test, only the program's own values count.
import { FIRST_SITE, type Origin } from '../../trace/format.ts';
import { includes, isPlainArray, SafeMap, split, startsWith } from '../intrinsics.ts';
import { join, siteOf } from '../record/steps.ts';
import { packageOf } from './names.ts';

const FRAMEWORKS = split(
  'react react-dom scheduler preact svelte vue @vue/reactivity @vue/runtime-core @vue/runtime-dom',
  ' ',
);
const byTag = new SafeMap<number, boolean>();

export function isFramework(tag: number): boolean {
  if (!byTag.has(tag)) {
    const name = packageOf(tag) ?? '';
    byTag.set(tag, includes(FRAMEWORKS, name) || startsWith(name, '@testing-library/'));
  }
  return byTag.get(tag)!;
}

export const isOfProgram = (origin: Origin): boolean => siteOf(origin < 0 ? -origin : origin) >= FIRST_SITE;

/** In `useEffect(callback, [a])`, the list decides when the callback runs, even if it is empty. */
export function tieToDependencies(args: unknown[], origins: Origin[]): void {
  if (args.length === 2 && typeof args[0] === 'function' && isPlainArray(args[1]))
    origins[0] = join(origins[0], origins[1]);
}
