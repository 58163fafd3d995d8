// A run as JSON, for a page to slice. A page carries its own reader, so this can change with any release.
import type { MemoryLocation, SiteFacts } from '../../trace/facts.ts';
import type { Ending, Site, Source, StepId } from '../../trace/format.ts';
import type { ScopeFacts } from '../../trace/frames/scopes.ts';
import type { Link } from '../../trace/links.ts';
import type { Note } from '../../trace/notes.ts';
import type { Finding } from '../criteria/criterion.ts';

/** The first step of each stream stands for all that were left out. */
export const OMITTED: StepId = 2;

export interface PackedFile extends Omit<Source, 'sites'> {
  /** An index into `siteLists`, as the sources of one built file share theirs. */
  sites: number;
  /** The ids of the sites that are reported on it, if those are not all of them. */
  own?: number[];
  /** Set for a built file, which only holds what its compiler made up. */
  isHidden?: true;
}

export interface PackedStream {
  /** Each in base64. */
  steps: string;
  values: string;
  text: string;
  notes: Note[];
}

/** A finding, with indexes in place of its file and its stream. */
type Packed<Each> = Each extends Finding ? Omit<Each, 'file' | 'stream'> & { file: number; stream: number } : never;

export interface PackedRun {
  files: PackedFile[];
  siteLists: Site[][];
  streams: PackedStream[];
  /** With indexes in place of their streams. */
  links: (Omit<Link, 'from' | 'to'> & { from: number; to: number })[];
  ending: Ending;
  findings: Packed<Finding>[];
  /** The ids of the sites that the whole run has been to. */
  ran: number[];
  /** How many steps the run had, and how many are here. */
  steps: { all: number; kept: number };
  /** By the id of a site. */
  facts: Record<number, SiteFacts>;
  scopes: ScopeFacts;
  /** By the ids of a predicate and of the next site. */
  untaken: Record<string, [MemoryLocation, string][]>;
  /** Where this run parts from others. */
  marks: ({ stream: number; step: StepId } | null)[];
}

const SPECIAL = ['NaN', 'Infinity', '-Infinity', '-0'];

/** JSON has no such numbers, and a wrong value often is one. */
export function toJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => {
    const name = Object.is(value, -0) ? '-0' : typeof value === 'number' ? String(value) : '';
    return SPECIAL.includes(name) ? { $number: name } : value;
  });
}

export function fromJson<T>(text: string): T {
  // A reviver slows parsing down several times.
  if (!text.includes('{"$number":')) return JSON.parse(text) as T;
  return JSON.parse(text, (_, value: { $number?: string } | null) =>
    value?.$number ? Number(value.$number) : value,
  ) as T;
}
