// What a student hands in. It holds their marks and no verdict, which is always worked out again from the run.
import type { Sliced } from '../context.ts';
import { textOf } from '../data/picks.ts';
import { readReport } from '../files.ts';
import { fingerprintOf } from '../stored.ts';
import { fragmentOf } from './links.ts';

const MOST_NAME_CHARACTERS = 100;
/** Of a file, and of the report in it. */
const MOST_FILE_BYTES = 1 << 28;

export interface HandIn {
  /** The fingerprint of the exercise. */
  of: string;
  name: string;
  /** The marked lines, as `placeOf` has them. */
  guess: string[];
  /** How often the slice had been revealed to the student, this time included. */
  tries: number;
}

/** The same question about the same code is the same exercise, in any page, and whatever values a run comes up with. */
export function fingerprintOfExercise({ run, question, slicing }: Sliced): string {
  const texts = run.files.map(({ source }) => source.text).sort();
  const { kind, combine, criteria } = slicing.data;
  const asked = criteria.map(({ file, line, expression, direction }) => [file, line, expression, direction]);
  const tests = question.hasOwn ? criteria.map(({ test }) => test) : [];
  return fingerprintOf(
    JSON.stringify([texts, run.shown.forces, kind, combine, asked, tests, question.picks.map(textOf)]),
  );
}

export const textOfHandIn = ({ of, name, guess, tries }: HandIn): string => JSON.stringify({ of, name, guess, tries });

export function parseHandIn(text: string | null): HandIn | undefined {
  try {
    const { of, name, guess, tries } = JSON.parse(text ?? '') as HandIn;
    const isSound = [of, name, ...guess].every((each) => typeof each === 'string') && Array.isArray(guess);
    if (isSound && Number.isInteger(tries)) return { of, name: name.slice(0, MOST_NAME_CHARACTERS), guess, tries };
  } catch {
    // It is no hand-in.
  }
  return undefined;
}

export const handInOfLink = (link: string): HandIn | undefined => parseHandIn(fragmentOf(link).get('handIn'));

/** The file is a page, but it is only read: none of its script runs, and its own run is not used. */
export async function handInOfFile(file: File): Promise<HandIn | undefined> {
  if (file.size > MOST_FILE_BYTES) return undefined;
  try {
    const page = new DOMParser().parseFromString(await file.text(), 'text/html');
    return handInOfLink(`#${(await readReport(page, MOST_FILE_BYTES)).start}`);
  } catch {
    return undefined;
  }
}
