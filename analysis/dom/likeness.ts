// How near a text is to the one that a query wanted.
import { append, indexOf, lowerCase, max, min, SafeInt32Array, sliceText } from '../intrinsics.ts';

/** Of a longer text, only the start is compared. */
const LONGEST = 200;

const isDigit = (character: string): boolean => character >= '0' && character <= '9';

function continuesNumber(text: string, at: number): boolean {
  const character = sliceText(text, at, at + 1);
  return isDigit(character === '.' || character === ',' ? sliceText(text, at + 1, at + 2) : character);
}

/** With each run of white space as one blank, as Testing Library compares texts. */
export function collapsed(text: string): string {
  let result = '';
  let isAfterSpace = false;
  for (let i = 0; i < text.length; i++) {
    const isSpace = text[i] <= ' ' || text[i] === '\u00a0';
    if (!isSpace) result += isAfterSpace && result !== '' ? ` ${text[i]}` : text[i];
    isAfterSpace = isSpace;
  }
  return result;
}

/** What a computation gives when it has gone wrong. */
const FAILED_VALUES = ['nan', 'undefined', 'infinity', 'null'];

/** Each number becomes one symbol, so that `7 left` is near `12 left`, and `$4.00` near `$NaN`. */
function shapeOf(text: string): string[] {
  const shape: string[] = [];
  for (let at = 0; at < text.length; at++) {
    let isNumber = isDigit(text[at]);
    while (isNumber && continuesNumber(text, at + 1)) at++;
    for (let i = 0; i < FAILED_VALUES.length && !isNumber; i++) {
      isNumber = sliceText(text, at, at + FAILED_VALUES[i].length) === FAILED_VALUES[i];
      if (isNumber) at += FAILED_VALUES[i].length - 1;
    }
    append(shape, isNumber ? '0' : text[at]);
  }
  return shape;
}

/** 1 less the share of edits that turn `wanted` into `text`, or with `isPart` into any part of it. */
function agreement(wanted: ArrayLike<string>, text: ArrayLike<string>, isPart: boolean): number {
  const row = new SafeInt32Array(text.length + 1);
  for (let j = 0; j <= text.length && !isPart; j++) row[j] = j;
  for (let i = 1; i <= wanted.length; i++) {
    let diagonal = row[0];
    row[0] = i;
    for (let j = 1; j <= text.length; j++) {
      const edits = min(diagonal + (wanted[i - 1] === text[j - 1] ? 0 : 1), row[j] + 1, row[j - 1] + 1);
      diagonal = row[j];
      row[j] = edits;
    }
  }
  let edits = row[text.length];
  for (let j = 0; j < text.length && isPart; j++) edits = min(edits, row[j]);
  return 1 - edits / max(wanted.length, isPart ? 1 : text.length);
}

/** From 0 to 1. `isPart` is for a pattern, which may match anywhere in the text. */
export function likeness(wanted: string, text: string, isPart: boolean): number {
  const a = lowerCase(sliceText(wanted, 0, LONGEST));
  const b = lowerCase(sliceText(text, 0, LONGEST));
  if (a === '' || b === '') return 0;
  const compare = (asPart: boolean): number =>
    (2 * agreement(shapeOf(a), shapeOf(b), asPart) + agreement(a, b, asPart)) / 3;
  // A text with more in it than was wanted is near too, though less so than one of the right length.
  return isPart ? compare(true) : max(compare(false), (compare(false) + compare(true)) / 2);
}

/** The text that a pattern spells, with a digit for each class of digits, and without its other operators. */
export function spelledBy(source: string): string {
  let text = '';
  for (let i = 0; i < source.length; i++) {
    const character = source[i];
    if (character === '\\')
      text += source[++i] === 'd' ? '0' : source[i] === 's' ? ' ' : source[i] === 'b' ? '' : source[i];
    else if (
      indexOf('^$*+?()', character) < 0 &&
      !(character === '.' && (source[i + 1] === '*' || source[i + 1] === '+'))
    )
      text += character;
  }
  return text;
}
