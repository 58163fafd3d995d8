// A program with an expected output fails at the moment that it prints something else.
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { active } from '../child/runtimes.ts';
import { root } from '../child/scopes.ts';

/** Only at the end can it be told whether white space differs in a way that matters, and the parent does that. */
const squeezed = (text: string): string => text.replace(/\s+/g, '');

export function watchOutput(expected: string): void {
  const wanted = squeezed(expected);
  const decoder = new TextDecoder();
  let matched = 0;
  wrapMethod(process.stdout, 'write', (_, proceed, [chunk]) => {
    const text = squeezed(
      ArrayBuffer.isView(chunk) ? decoder.decode(chunk as Uint8Array, { stream: true }) : String(chunk),
    );
    if (wanted.startsWith(text, matched)) active().tracer?.confirm();
    else root.fail({ message: 'The output is not as expected', reason: 'output' });
    matched += text.length;
    return proceed();
  });
}
