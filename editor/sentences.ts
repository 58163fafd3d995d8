// A problem as an editor shows it: in a line of its own, with no code frame.
import type { AnyProblem } from '../support/problem.ts';

export function sentenceOf({ message, place, help }: AnyProblem): string {
  const where = place?.line === undefined || message.includes(`${place.file}:`) ? '' : ` (${place.file}:${place.line})`;
  return `${message}${where}${help === undefined ? '' : `. ${help}`}`;
}
