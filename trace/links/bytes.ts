// Finds the writes behind each read of a file or a pipe, by replaying them.
import { getOrInsert } from '../../support/maps.ts';
import type { Origin, StepId } from '../format.ts';
import type { Stream } from '../trace.ts';
import { concatenated } from './digest.ts';
import type { Link, Noted } from './link.ts';
import type { CopyNote, ReadNote, WriteNote } from './notes.ts';

/** A range of bytes that one write has left. */
interface Piece {
  start: number;
  end: number;
  /** Missing if a part of the write has been overwritten. */
  digest: number | undefined;
  /** The write, and then each copy that it has been through. */
  sources: { stream: Stream; origin: Origin; step: StepId }[];
}

/** Reads that follow on each other. They can be checked once they end where a write did. */
interface Reading {
  start: number;
  digest: number | undefined;
  links: { link: Link; step: StepId }[];
}

const followedBy = (first: number | undefined, second: number | undefined, length: number): number | undefined =>
  first === undefined || second === undefined ? undefined : concatenated(first, second, length);

/** Nothing if one of them has no digest, or there is a gap between two. */
function digestOf(pieces: Piece[]): number | undefined {
  const hasGap = pieces.some(({ start }, i) => i > 0 && start !== pieces[i - 1].end);
  const add = (sum: number | undefined, { digest, start, end }: Piece): number | undefined =>
    followedBy(sum, digest, end - start);
  return hasGap ? undefined : pieces.reduce(add, 0);
}

class Content {
  /** In order, and never overlapping. */
  pieces: Piece[] = [];
  /** Whether the run has emptied it, so that the pieces should be all there is. */
  isKnown = false;

  get length(): number {
    return this.pieces.at(-1)?.end ?? 0;
  }

  add(piece: Piece): void {
    if (piece.start >= this.length) return void this.pieces.push(piece);
    const trimmed = (each: Piece, start: number, end: number): Piece[] =>
      start === each.start && end === each.end
        ? [each]
        : start < end
          ? [{ ...each, start, end, digest: undefined }]
          : [];
    this.pieces = [
      ...this.pieces.flatMap((each) => trimmed(each, each.start, Math.min(each.end, piece.start))),
      piece,
      ...this.pieces.flatMap((each) => trimmed(each, Math.max(each.start, piece.end), each.end)),
    ];
  }

  /** With the empty pieces at its start, such as the one that truncated the file. */
  between(start: number, end: number): Piece[] {
    const { pieces } = this;
    let [low, high] = [0, pieces.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pieces[middle].end <= start && pieces[middle].start < start) low = middle + 1;
      else high = middle;
    }
    while (high < pieces.length && pieces[high].start < end) high++;
    return pieces.slice(low, high);
  }
}

/** It is told of the notes in the order of their times. */
export class Bytes {
  readonly #links = new Set<Link>();
  readonly #contents = new Map<string, Content>();
  /** By the channel and the offset at which the next read would go on. */
  readonly #readings = new Map<string, Reading>();

  get links(): Link[] {
    return [...this.#links];
  }

  write({ stream, note }: Noted<WriteNote>): void {
    const { channel, length, digest, origin, step, truncates } = note;
    if (truncates) this.#contents.delete(channel);
    const content = getOrInsert(this.#contents, channel, () => new Content());
    content.isKnown ||= truncates === true;
    const start = note.at ?? content.length;
    content.add({ start, end: start + length, digest, sources: [{ stream, origin, step }] });
  }

  copy({ stream, note: { channel, from, origin } }: Noted<CopyNote>): void {
    const { pieces, isKnown } = this.#contents.get(from) ?? new Content();
    const copied = pieces.map((each) => ({ ...each, sources: [...each.sources, { stream, origin, step: 0 }] }));
    this.#contents.set(channel, Object.assign(new Content(), { pieces: copied, isKnown }));
  }

  read(read: Noted<ReadNote>): void {
    const content = this.#contents.get(read.note.channel);
    if (content === undefined) return;
    if (read.note.isWhole) this.#readWhole(content, read);
    else this.#readPart(content, read);
  }

  #readWhole(content: Content, read: Noted<ReadNote>): void {
    const { length, digest } = read.note;
    // A file that was removed and then appended to holds only the last pieces.
    const first = content.pieces.findIndex(({ start }) => start === content.length - length);
    const pieces = first < 0 ? undefined : content.pieces.slice(first);
    const written = pieces && digestOf(pieces);
    if (written !== undefined && written === digest) {
      const links = this.#link(pieces!, read);
      // Whatever has removed the pieces before these is a cause too, and no note tells of it.
      if (pieces![0].start === 0) settle(links);
      return;
    }
    const isRefuted = length !== content.length || (written !== undefined && digest !== undefined);
    if (!isRefuted || !content.isKnown) this.#link(content.pieces, read);
  }

  #readPart(content: Content, read: Noted<ReadNote>): void {
    const { channel, at, length, digest } = read.note;
    const end = at + length;
    const reading = this.#readings.get(`${at} ${channel}`) ?? { start: at, digest: 0, links: [] };
    this.#readings.delete(`${at} ${channel}`);
    const touched = content.between(at, end);
    reading.digest = followedBy(reading.digest, digest, length);
    for (const each of this.#link(touched, read)) reading.links.push(each);
    if (touched.at(-1)?.end !== end) return void this.#readings.set(`${end} ${channel}`, reading);

    const pieces = content.between(reading.start, end);
    const written = pieces[0].start === reading.start ? digestOf(pieces) : undefined;
    if (written === undefined || reading.digest === undefined) return;
    if (written === reading.digest) settle(reading.links);
    else if (content.isKnown) for (const { link } of reading.links) this.#links.delete(link);
  }

  #link(pieces: Piece[], { stream: to, note }: Noted<ReadNote>): Reading['links'] {
    return pieces.flatMap(({ sources }) =>
      sources.map(({ stream: from, origin, step }) => {
        const link = { from, to, origins: [origin], steps: [note.step], time: note.time };
        this.#links.add(link);
        return { link, step };
      }),
    );
  }
}

function settle(links: Reading['links']): void {
  for (const { link, step } of links) link.settles = step;
}
