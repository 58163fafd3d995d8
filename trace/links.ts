// The dependences that pass through a message, a pipe or a file. A stream notes only its own end, so they are found here.
import { getOrInsert, groupBy } from '../support/maps.ts';
import { FIRST_STEP, type Origin, type StepId } from './format.ts';
import { Bytes } from './links/bytes.ts';
import type { Link, Noted } from './links/link.ts';
import { Messages } from './links/messages.ts';
import { LINK_NOTES, type LinkNote } from './links/notes.ts';
import type { Moment, Stream, Trace } from './trace.ts';

export type { Link };

export interface Sent {
  stream: Stream;
  origin: Origin;
}

/** The steps of a stream from one id up to another. */
export interface Leg {
  stream: Stream;
  from: StepId;
  to: StepId;
}

const greatest = (origins: Origin[]): StepId => origins.reduce((most, each) => Math.max(most, Math.abs(each)), 0);

/** The threads of one process share its time of starting. */
function startedAfter(one: Stream, other: Stream): boolean {
  const [a, b] = [one, other].map((stream) => stream.notesOf('start').at(0) ?? { time: 0, thread: 0 });
  return (a.time - b.time || a.thread - b.thread) > 0;
}

export class Links {
  /** In the order that they were received. */
  readonly all: Link[] = [];
  /** The streams that are linked with another, cut up and put in an order in which each cause precedes its effects. */
  readonly #legs: (Leg & { time: number })[] = [];
  readonly #legsOf: Map<Stream, (Leg & { time: number })[]>;
  /** For each of those streams, where its next leg starts. */
  readonly #cuts = new Map<Stream, StepId>();
  readonly #sources = new Map<Stream, Map<StepId, Sent[]>>();
  readonly #settled = new Map<Stream, Set<StepId>>();

  constructor(links: Link[]) {
    const lost = links.filter((link) => !this.#add(link));
    // A read of many writes is accounted for only by all of them.
    for (const { to, steps } of lost) this.#settled.get(to)?.delete(steps[0]);
    for (const stream of this.#cuts.keys()) this.#cut(stream, stream.words.length);
    this.#legsOf = groupBy(this.#legs, ({ stream }) => stream);
  }

  /** False if a killed process had yet to write one of its ends, or if it would make an effect precede its cause. */
  #add(link: Link): boolean {
    const { from, to, origins, steps, settles } = link;
    const [last, first] = [greatest(origins), steps[0]];
    const isWritten = (last < FIRST_STEP || from.holds(last)) && to.holds(greatest(steps));
    if (!isWritten || first < (from === to ? last + 1 : (this.#cuts.get(to) ?? 0))) return false;
    if (from !== to) {
      // What a receiver did while it waited comes before the sender's work, unless the sender has only just started it.
      if (this.#cuts.has(to) || !startedAfter(to, from)) this.#cut(to, first);
      this.#cut(from, last < FIRST_STEP ? 0 : from.endOf(last));
      this.#cut(to, first);
    }
    const sources = getOrInsert(this.#sources, to, () => new Map<StepId, Sent[]>());
    for (const [i, origin] of origins.entries())
      if (Math.abs(origin) >= FIRST_STEP) getOrInsert(sources, steps[i], () => []).push({ stream: from, origin });
    if (settles !== undefined) {
      getOrInsert(this.#settled, to, () => new Set()).add(first);
      getOrInsert(this.#settled, from, () => new Set()).add(settles);
    }
    this.all.push(link);
    return true;
  }

  #cut(stream: Stream, to: StepId): void {
    const from = getOrInsert(this.#cuts, stream, () => 0);
    if (to <= from) return;
    this.#cuts.set(stream, to);
    const last = this.#legs.at(-1);
    if (last?.stream === stream) last.to = to;
    else this.#legs.push({ stream, from, to, time: last ? last.time + last.to - last.from : 0 });
  }

  /** For each step of a stream that stands for something received, what was sent. */
  sourcesIn(stream: Stream): Map<StepId, Sent[]> | undefined {
    return this.#sources.get(stream);
  }

  /** Whether an Approximate step stands for an end that has been found, and so is no guess. */
  isSettled(stream: Stream, step: StepId): boolean {
    return this.#settled.get(stream)?.has(step) ?? false;
  }

  /** The streams, and then all that may hold their causes or their effects. */
  around(streams: Stream[], direction: 'backward' | 'forward'): Stream[] {
    const [near, far] = direction === 'backward' ? (['to', 'from'] as const) : (['from', 'to'] as const);
    const leaving = groupBy(this.all, (link) => link[near]);
    const found = new Set(streams);
    for (const stream of found) for (const link of leaving.get(stream) ?? []) found.add(link[far]);
    return [...found];
  }

  /** All steps of the streams, with each cause before its effects. */
  legsOf(streams: Stream[]): Leg[] {
    const whole = (stream: Stream): Leg => ({ stream, from: 0, to: stream.words.length });
    if (streams.length === 1) return streams.map(whole);
    const wanted = new Set(streams);
    return [
      ...streams.filter((stream) => !this.#legsOf.has(stream)).map(whole),
      ...this.#legs.filter(({ stream }) => wanted.has(stream)),
    ];
  }

  /** Orders the steps of one stream, and those of streams that are linked. */
  timeOf({ stream, step }: Moment): number {
    const leg = this.#legsOf.get(stream)?.findLast(({ from }) => from <= step);
    return leg === undefined ? step : leg.time + step - leg.from;
  }
}

const stepOf = (note: LinkNote): StepId =>
  note.type === 'receive' ? note.steps[0] : note.type === 'copy' ? Math.abs(note.origin) : note.step;

function match(streams: Stream[]): Link[] {
  const [messages, bytes] = [new Messages(), new Bytes()];
  const timeOf = ({ note }: Noted<LinkNote>): number => (note.type === 'read' && note.since) || note.time;
  const all = streams.flatMap((stream) =>
    stream.notes.filter((note): note is LinkNote => LINK_NOTES.includes(note.type)).map((note) => ({ stream, note })),
  );
  const gaps = new Map(streams.map((stream) => [stream, stream.notesOf('window').at(0)?.expired ?? 0]));
  const resumed = new Map<Stream, Set<string>>();
  for (const { stream, note } of all.sort((a, b) => timeOf(a) - timeOf(b))) {
    const gap = gaps.get(stream)!;
    if (gap !== 0 && stepOf(note) > gap && note.type === 'receive') {
      const channels = getOrInsert(resumed, stream, () => new Set());
      if (!channels.has(note.channel)) messages.forget(note.channel);
      channels.add(note.channel);
    }
    if (note.type === 'send') messages.send({ stream, note });
    else if (note.type === 'receive') messages.receive({ stream, note });
    else if (note.type === 'write') bytes.write({ stream, note });
    else if (note.type === 'read') bytes.read({ stream, note });
    else bytes.copy({ stream, note });
  }
  return [...messages.links, ...bytes.links].sort((a, b) => a.time - b.time);
}

/** They are kept by the list of streams, which the copies of a trace share. */
const known = new WeakMap<Stream[], Links>();

export const linksOf = ({ streams }: Trace): Links => getOrInsert(known, streams, () => new Links(match(streams)));

/** For a trace whose links were found before it was cut down. */
export function adoptLinks({ streams }: Trace, links: Link[]): void {
  known.set(streams, new Links(links));
}
