// What only a parser can tell of a recording's sources. It is plain data, so that a page needs no parser.
import type { Span } from './format.ts';
import type { ScopeFacts } from './frames/scopes.ts';
import type { Located, SourceFile } from './trace.ts';

export type MemoryLocation = string;
/** For each location, the text of some code that writes it. */
export type Writes = Map<MemoryLocation, string>;
/** Names a class of variables and properties that may hold the same object. */
export type AliasClass = string;

/** What one input of a site reads. */
export interface Reading {
  locations: MemoryLocation[];
  /** Set if it is always the read of a property. */
  isProperty?: boolean;
  /** Set if it looks into its object. */
  classes?: AliasClass[];
}

export interface SiteFacts {
  readings: Reading[];
  /** What a read of its target would read. */
  target: MemoryLocation[];
  /** Of the object that it passes on. */
  classes: AliasClass[];
}

/** A piece of source to ask about: what is written to it, its value, or the mere running of the statement that it is. */
export interface Spot {
  span: Span;
  kind: 'write' | 'value' | 'before';
}

/** Sites go by their ids. */
export interface Facts {
  /** What `FILE:LINE[:EXPRESSION]` stands for. There is nothing if the line does not mention the expression. */
  spotsAt(file: SourceFile, line: number, expression: string | undefined): Spot[];
  scopes(): ScopeFacts;
  of(site: number): SiteFacts;
  /** What the outcome that a predicate did not have could have written. `next` is the site of the next step, or 0. */
  untaken(predicate: number, next: number): Writes;
}

/** The property of that name, of any object. */
export const propertyNamed = (name: string): MemoryLocation => `${name} of any`;

/** What is written under a key that the text does not show, and with `andNamed` also under one that it does. */
export const contentsOf = (classes: AliasClass[], andNamed: boolean): MemoryLocation[] =>
  classes.flatMap((each) => (andNamed ? [`keys of ${each}`, `names of ${each}`] : [`keys of ${each}`]));

const CANCELS = /(?:^|\.)(?:clear(?:Timeout|Interval|Immediate)|off|remove(?:Event)?Listener|removeAllListeners)$/;
const cancels = new WeakMap<Located, boolean>();

/** Whether a site can keep code from running: a predicate, or a call that cancels a timer or removes a listener. */
export function decides(located: Located): boolean {
  const { site, file } = located;
  if (site.kind !== 'call' || site.target === undefined) return site.kind === 'predicate';
  if (!cancels.has(located)) cancels.set(located, CANCELS.test(file.source.text.slice(...site.target)));
  return cancels.get(located)!;
}
