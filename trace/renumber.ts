// Gives the steps of a stream new ids. This file alone knows which words, records and notes hold one.
import { ARITY_BITS, ARITY_MASK, COUNTED, Synthetic, Tag, VALUE_WORDS, type Origin } from './format.ts';
import type { Branch, Note } from './notes.ts';
import type { Blame } from './test-notes.ts';

export type Move = (origin: Origin) => Origin;

/** The step that stands where others were left out. */
export const GAP = Int32Array.of(Synthetic.Expired << ARITY_BITS, 0);

/** In place, from the record at `from` on. The last may be cut short. */
export function moveSteps(words: Int32Array, from: number, move: Move): void {
  for (let step = from; step + 1 < words.length;) {
    const isCounted = (words[step] & ARITY_MASK) === COUNTED;
    const first = step + (isCounted ? 3 : 2);
    const end = first + (isCounted ? (words[step + 2] ?? 0) : words[step] & ARITY_MASK);
    words[step + 1] = move(words[step + 1]);
    for (let at = first; at < end && at < words.length; at++) words[at] = move(words[at]);
    step = end;
  }
}

/** In place. `moveText` gives the new offset of a text. */
export function moveValues(words: Int32Array, move: Move, moveText: (offset: number) => number): void {
  for (let at = 0; at < words.length; at += VALUE_WORDS) {
    const tag = words[at + 1];
    if (tag < Tag.Describe) words[at] = move(words[at]);
    if (tag === Tag.Entry || tag === Tag.Clobber) words[at + 2] = move(words[at + 2]);
    else if ((tag >= Tag.String && tag <= Tag.Symbol) || tag === Tag.Describe) words[at + 2] = moveText(words[at + 2]);
  }
}

export function movedNote(note: Note, move: Move): Note {
  const branch = (each: Branch): Branch => ({
    ...each,
    origin: move(each.origin),
    branches: each.branches.map(branch),
  });
  const blamed = <T extends Blame>(blame: T): T => ({
    ...blame,
    step: move(blame.step),
    actual: move(blame.actual),
    expected: blame.expected && move(blame.expected),
    during: blame.during?.map(move),
    absences: blame.absences?.map((each) => ({ ...each, step: move(each.step), during: each.during.map(move) })),
    missed: blame.missed?.map((each) => ({
      ...each,
      spy: move(each.spy),
      made: move(each.made),
      missing: move(each.missing),
      perhapsMissing: move(each.perhapsMissing),
      during: each.during.map(move),
    })),
  });
  switch (note.type) {
    case 'span':
    case 'request':
      return { ...note, from: move(note.from), to: move(note.to) };
    case 'uncaught':
    case 'values-end':
    case 'values-resume':
    case 'values-pause':
    case 'forced':
      return note.step ? { ...note, step: move(note.step) } : note;
    case 'fault':
      return { ...note, after: move(note.after), entry: move(note.entry), standIn: move(note.standIn) };
    case 'late-contents':
      return { ...note, watch: move(note.watch), contents: move(note.contents) };
    case 'output': {
      const [step, origin, subject] = [move(note.step), move(note.origin), note.subject && move(note.subject)];
      return { ...note, step, origin, subject, fields: note.fields?.map(branch) };
    }
    case 'send':
      return { ...note, step: move(note.step), origins: note.origins.map(move) };
    case 'receive':
      return { ...note, steps: note.steps.map(move) };
    case 'write':
      return { ...note, step: move(note.step), origin: move(note.origin) };
    case 'read':
      return { ...note, step: move(note.step) };
    case 'copy':
      return { ...note, origin: move(note.origin) };
    case 'check':
      return blamed(note);
    case 'failure':
      return { ...note, blame: note.blame && blamed(note.blame) };
    default:
      return note;
  }
}
