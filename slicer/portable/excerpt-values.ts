// The part of a value log that an excerpt needs: the values of its steps, and the objects that those lead to.
import { getOrInsert } from '../../support/maps.ts';
import { ObjectKind, Tag, VALUE_WORDS } from '../../trace/format.ts';
import { moveValues } from '../../trace/renumber.ts';
import type { Value, ValueLog } from '../../trace/value-reader.ts';
import type { Excerpt } from './excerpt.ts';

export interface ValueExcerpt {
  words: Int32Array;
  text: Uint16Array;
  moved(value: Value): Value;
}

/** No stream is this long, so it is moved as a step that was left out is. */
const NO_STEP = 2 ** 31 - 1;
/** An entry is followed by its key and its value. */
const lengthAt = (words: Int32Array, at: number): number => (words[at + 1] === Tag.Entry ? 3 : 1) * VALUE_WORDS;

/** Those of `first` come first, then those of the latest steps. An object is kept with its whole history, or not at all. */
function chooseObjects({ words }: ValueLog, excerpt: Excerpt, first: Value[], most: number): Map<number, boolean> {
  const histories = new Map<number, number[]>();
  const held: number[] = [];
  for (let at = 0; at + lengthAt(words, at) <= words.length; at += lengthAt(words, at)) {
    const [subject, tag] = [words[at], words[at + 1]];
    if (tag >= Tag.Describe) getOrInsert(histories, subject, () => []).push(at);
    else if (tag === Tag.Object && excerpt.has(subject)) held.push(words[at + 2]);
  }
  const fits = new Map<number, boolean>();
  let left = most;
  for (const root of [...first.flatMap((value) => (value.type === 'object' ? value.id : [])), ...held.reverse()]) {
    const queue = [root];
    for (const id of queue) {
      if (fits.has(id)) continue;
      const history = histories.get(id) ?? [];
      fits.set(id, history.length <= left);
      if (history.length > left) continue;
      left -= history.length;
      for (const at of history.filter((each) => words[each + 1] === Tag.Entry))
        for (const part of [at + VALUE_WORDS, at + 2 * VALUE_WORDS])
          if (words[part + 1] === Tag.Object) queue.push(words[part + 2]);
    }
  }
  return fits;
}

/** `most` bounds the changes to objects. */
export function valuesOf(log: ValueLog, excerpt: Excerpt, first: Value[], most: number): ValueExcerpt {
  const { words } = log;
  const fits = chooseObjects(log, excerpt, first, most);
  const [records, text]: number[][] = [[], []];
  const offsets = new Map<number, number>();
  const movedText = (offset: number): number =>
    getOrInsert(offsets, offset, () => {
      const units = log.text.subarray(offset, offset + 1 + log.text[offset]);
      return text.push(...units) - units.length;
    });
  const copy = (at: number): unknown => records.push(...words.subarray(at, at + lengthAt(words, at)));

  const times = new Map(
    first.flatMap((value): [number, number][] => (value.type === 'object' ? [[value.time, 0]] : [])),
  );
  const pending = [...times.keys()].sort((a, b) => b - a);
  for (let at = 0; at + lengthAt(words, at) <= words.length; at += lengthAt(words, at)) {
    while (pending.length > 0 && pending.at(-1)! <= at) times.set(pending.pop()!, records.length);
    const [subject, tag] = [words[at], words[at + 1]];
    if (tag < Tag.Describe ? excerpt.has(subject) : fits.get(subject)) copy(at);
    else if (tag === Tag.Describe && fits.delete(subject)) {
      // A slice through its contents thus says that it is cut.
      records.push(subject, tag, words[at + 2], ObjectKind.Opaque, subject, Tag.Clobber, NO_STEP, 0);
    }
  }
  for (const time of pending) times.set(time, records.length);
  const kept = Int32Array.from(records);
  moveValues(kept, excerpt.moved, movedText);
  return {
    words: kept,
    text: Uint16Array.from(text),
    moved: (value) => (value.type === 'object' ? { ...value, time: times.get(value.time)! } : value),
  };
}
