// One statement may hold a whole page of JSX. Its story is in its attributes and children, each on its own line.
import { getOrInsert } from '../../support/maps.ts';
import type { Site } from '../../trace/format.ts';
import { isJsx, isTag } from '../../trace/sites.ts';
import { contains } from '../../trace/spans.ts';
import type { Located, SourceFile } from '../../trace/trace.ts';

const partsByFile = new WeakMap<SourceFile, Site[]>();

const partsIn = (file: SourceFile): Site[] => getOrInsert(partsByFile, file, () => file.source.sites.filter(isJsx));

/** Whether a site is in the braces of an attribute or a child, and not in a statement of its own there. */
export const isInsideJsx = ({ site, file }: Located): boolean =>
  partsIn(file).some(({ span }) => contains(span, site.span) && contains(site.statement, span));

/** Whether a site only passes on an element that is written there, as `return <p />` does. */
export function passesElement({ site, file }: Located): boolean {
  const used = /^(return|argument|write)$/.test(site.kind) ? site.inputs.slice(site.address).flat() : [];
  return used.length === 1 && partsIn(file).some((part) => isTag(part) && part.span[0] === used[0][0]);
}

/** A tag such as `<p>`, or a literal attribute or text. The tag of a component says which props it was not given. */
export const isPlainMarkup = ({ site, file }: Located): boolean =>
  isTag(site) ? !/[A-Z]/.test(file.source.text[site.span[0] + 1]) : isJsx(site) && site.inputs.length === 0;
