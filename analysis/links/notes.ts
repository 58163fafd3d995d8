// Writes the notes that the reader of a trace makes links of. Nothing is added to what the program sends.
import { extended } from '../../trace/links/digest.ts';
import type { LinkNote } from '../../trace/links/notes.ts';
import { host } from '../host.ts';
import { charCodeAt } from '../intrinsics.ts';
import { redact } from '../record/redaction.ts';
import { note } from '../record/sink.ts';
import { flush, hasUnflushed } from '../record/steps.ts';

/** After so many notes and paths, a stream notes no more, and its slices stop at what it sends and receives. */
const MOST_NOTED = 500_000;
/** A note takes about as much room as this many paths. */
const PATHS_PER_NOTE = 10;

let noted = 0;
let names = 0;

/** A moving window bounds its notes by itself. */
export const mayLink = (): boolean => noted < MOST_NOTED || host.segmentBytes !== undefined;

export function noteLink(link: LinkNote): void {
  if (!mayLink()) return;
  noted +=
    PATHS_PER_NOTE + (link.type === 'send' ? link.origins.length : link.type === 'receive' ? link.steps.length : 0);
  note(link);
  // A thread or process is often ended as soon as it has answered.
  if ((link.type === 'send' || link.type === 'write') && hasUnflushed()) flush();
}

/** A name that nothing else in the run has. */
export const freshName = (): string => `${host.stream}#${++names}`;

/** Nothing if the text holds a secret, since a short one could be guessed from its digest. */
export function digestOf(text: string): number | undefined {
  if (redact(text, Infinity) !== undefined) return undefined;
  let digest = 0;
  for (let i = 0; i < text.length; i++) digest = extended(digest, charCodeAt(text, i));
  return digest;
}
