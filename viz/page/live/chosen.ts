// The program that the URL names or holds.
import { useEffect } from 'preact/hooks';
import { BLANK, type Program } from '../../html/report.ts';
import { useOutcome } from '../hooks.ts';
import { CUT_SHORT, isLinked, unpack } from '../sharing/link-format.ts';
import type { State } from '../state.ts';
import { fingerprintOf, useStored } from '../stored.ts';
import { contentOf, versionOf, withContent } from './program.ts';
import { Shelf, siteOf } from './shelf.ts';

const NOTHING: Program = { name: BLANK, title: 'A link', text: '', expected: '' };
const MOST_LINKS = 20;

export interface Chosen {
  /** As the URL has it. */
  key: string;
  /** Before any edit. It is empty while a link is being read, or if it cannot be. */
  original: Program;
  shelf: Shelf;
  /** Set if it is a link's, and so may be anybody's. */
  isForeign: boolean;
  isReady: boolean;
  /** Why it cannot be had. */
  fault?: string;
}

export function useChosen(programs: Program[], { program, version }: State, isLasting: boolean): Chosen {
  const isForeign = isLinked(program);
  const { value: content, fault } = useOutcome(async () => (isForeign ? unpack(program) : undefined), [program]);
  const own = program === '' ? programs[0] : programs.find(({ name }) => name === program);
  if (own) return { key: own.name, original: own, shelf: new Shelf(isLasting, own.name), isForeign, isReady: true };

  const missing = { key: program, original: NOTHING, shelf: new Shelf(isLasting, ''), isForeign: true, isReady: false };
  if (!isForeign)
    return { ...missing, fault: `This page has no program called ${program}. Choose one of those that it has.` };
  if (content === undefined) return { ...missing, fault };
  // A link ends in the whole of this.
  const whole = versionOf(content);
  if (whole.startsWith(version) && whole !== version) return { ...missing, fault: CUT_SHORT };
  const original = withContent({ ...NOTHING, title: `From a link: ${content.files[0].name}` }, content);
  // Its edits are kept apart from those of any program that has the same name.
  const shelf = new Shelf(isLasting, `link:${whole}${fingerprintOf(content.expected)}`);
  return { key: program, original, shelf, isForeign, isReady: true };
}

/** An entry of the menu of programs. */
export interface Offer {
  program: string;
  title: string;
  version: string;
}

/** The page's own programs, and those of the links that the reader has edited, who may not have the link any more. */
export function useOffers(
  programs: Program[],
  { key, original, shelf, isForeign }: Chosen,
  isEdited: boolean,
): Offer[] {
  const offer = { program: key, title: original.title, version: versionOf(contentOf(original)) };
  const [links = [], setLinks] = useStored<Offer[]>(shelf.storage, `${siteOf()} links`);
  const isNew = isForeign && !links.some(({ program }) => program === offer.program);
  useEffect(() => void (isNew && isEdited && setLinks([offer, ...links].slice(0, MOST_LINKS))), [isNew, isEdited]);
  const own = programs.map(({ name, title }) => ({ program: name, title, version: '' }));
  return [...own, ...(isNew ? [offer] : []), ...links];
}
