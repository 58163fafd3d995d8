// A polynomial digest of 32 bits. That of two texts in a row follows from theirs, so a text can be checked however it
// was cut up on its way. It tells accidents apart, and is no defence against anyone.
const { imul } = Math;
const BASE = 0x9e3779b1;

/** The digest of a text with one more byte or character. */
export const extended = (digest: number, unit: number): number => (imul(digest, BASE) + unit + 1) | 0;

/** The digest of one text followed by another of that length. */
export function concatenated(first: number, second: number, length: number): number {
  let shifted = first;
  for (let power = BASE, left = length; left > 0; power = imul(power, power), left >>>= 1)
    if (left & 1) shifted = imul(shifted, power);
  return (shifted + second) | 0;
}
