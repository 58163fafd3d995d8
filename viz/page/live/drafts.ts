// A reader's edits to one program.
//
// Typing replaces the tab's own version and no other. So two tabs each keep theirs, and whatever takes text away at one
// stroke, such as Reset, leaves the version before it in the list.
import type { Program } from '../../html/report.ts';
import { fingerprintOf, isUnsaved, recall, useStored } from '../stored.ts';
import { contentOf, isSame, versionOf, withContent, type Content } from './program.ts';
import type { Shelf } from './shelf.ts';

const MOST_VERSIONS = 30;

export interface Version extends Content {
  id: number;
  time: number;
  /** The fingerprint of the program that the edits were made to. Without edits there is none. */
  base?: string;
  /** What took its place, such as "Reset". */
  endedBy?: string;
}

export interface Draft extends Content {
  program: Program;
  isEdited: boolean;
  /** Set if the program has changed since the edits began. */
  isOutdated: boolean;
  /** Set if the browser has refused to store it. */
  isUnsaved: boolean;
  /** Earlier ones and those of other tabs, with the newest first. */
  versions: Version[];
  edit(changes: Partial<Content>): void;
  /** An edit that leaves the version before it in the list. */
  replace(changes: Partial<Content>, action: string): void;
  reset(): void;
  restore(version: Version): void;
}

const baseOf = (content: Content): string => versionOf(content) + fingerprintOf(content.expected);

export function useDraft(original: Program, shelf: Shelf): Draft {
  const key = shelf.keyOf('versions');
  const [all = [], setAll] = useStored<Version[]>(shelf.storage, key);
  const [own, setOwn] = useStored<Version>('sessionStorage', shelf.keyOf('draft'));
  const given = contentOf(original);
  const last = own ?? all.at(0);
  // Without edits there is nothing to keep, and the program is shown as it is now.
  const edited = last?.base === undefined || isSame(last, given) ? undefined : last;
  const { files, expected } = edited ?? given;
  const content = { files, expected };

  function save(changes: Partial<Content>, endedBy?: string, base = edited?.base ?? baseOf(given)): void {
    const after = { ...content, ...changes };
    const next: Version = { ...after, id: Math.random(), time: Date.now(), ...(!isSame(after, given) && { base }) };
    const before = edited && (endedBy !== undefined || own === undefined) ? [{ ...edited, endedBy }] : [];
    const others = (recall<Version[]>(shelf.storage, key) ?? []).filter(({ id }) => id !== last?.id);
    setAll([next, ...before, ...others].slice(0, MOST_VERSIONS));
    setOwn(next);
  }

  return {
    ...content,
    program: edited ? withContent(original, content) : original,
    isEdited: edited !== undefined,
    isOutdated: edited !== undefined && edited.base !== baseOf(given),
    isUnsaved: edited !== undefined && isUnsaved(shelf.storage, key),
    versions: all.filter(
      (each, i) => each.base !== undefined && !isSame(each, content) && all.findIndex((one) => isSame(one, each)) === i,
    ),
    edit: (changes) => save(changes),
    replace: save,
    reset: () => save(given, 'Reset'),
    restore: ({ files, expected, base }) => save({ files, expected }, 'restoring another version', base),
  };
}
