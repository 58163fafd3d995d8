// Only V8 lets the runtime put the program's own positions into a stack as that is made. Elsewhere, an error is mended
// once it has ended a test or the program.
import { noteFrame } from '../../analysis/disguise/stack.ts';
import { isNativeError } from '../../analysis/intrinsics.ts';
import { order, settings, tell } from './client.ts';
import { positionIn } from './scripts.ts';

const FRAME = /^(.*)@(.+):(\d+):(\d+)$/gm;

const MADE_UP_NAME = /\$\$w[\w$]*/g;
/** The tracer throws some errors in the engine's place, in the words of V8. */
const AS_IN_V8 = /is not (?:a function|a constructor|(?:async )?iterable)|^Cannot (?:destructure|read)/;

/**
 * Firefox quotes the code that has failed, which instrumenting has changed. Counters leave expressions as they are, so
 * an error takes the words that a run with counters has had at its line.
 */
function reword(error: Error, place: string): void {
  const { message } = error;
  const plain = message.replace(MADE_UP_NAME, 'a value');
  if (plain !== message || (settings.mode === 'trace' && AS_IN_V8.test(message)))
    error.message = order.wordings[place] ?? plain;
  else if (settings.mode !== 'trace') tell({ type: 'wording', place, message });
}

/** Gives an error a stack in V8's form, with the program's frames alone. */
export function mendStack(error: unknown): void {
  if (!isNativeError(error)) return;
  const frames = [...String(error.stack).matchAll(FRAME)].flatMap(([, name, file, line, column]) => {
    const place = positionIn(file, +line, +column);
    return place ? { ...place, name: name.replace(/^.*\/|<$|\$\$w\w*\.?/g, '') } : [];
  });
  const lines = frames.map(({ name, file, line, column }) => {
    const place = `${file}:${line}:${column}`;
    return `\n    at ${name ? `${name} (${place})` : place}`;
  });
  if (frames.length === 0) return;
  if (error.name === 'TypeError') reword(error, `${frames[0].file}:${frames[0].line}`);
  Reflect.set(error, 'stack', `${error.name}: ${error.message}${lines.join('')}`);
  noteFrame(error, frames[0].file, frames[0]);
}
