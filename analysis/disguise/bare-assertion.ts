// Without a message, Node's `assert(x)` quotes the file at its caller's position, which instrumenting has moved.
import { functionText, indexOf, sliceText, split, type AnyFunction } from '../intrinsics.ts';

const { getBuiltinModule } = process;

/** Node takes the indentation of the call's last line off each line after the first, and then indents by two. */
function reindented(call: string): string {
  const lines = split(call, '\n');
  const last = lines[lines.length - 1];
  let width = 0;
  while (width < last.length && (last[width] === ' ' || last[width] === '\t')) width++;
  const indent = sliceText(last, 0, width);
  let text = `  ${lines[0]}`;
  for (let i = 1; i < lines.length; i++)
    text += indexOf(lines[i], indent) === 0 ? `\n  ${sliceText(lines[i], width)}` : `\n${lines[i]}`;
  return text;
}

/** Each test of node:test has a `t.assert.ok` of its own, which can be known only by the function of Node's that it calls. */
export function quotesItsCall(callee: unknown): callee is AnyFunction {
  const assert: typeof import('node:assert') = getBuiltinModule('node:assert');
  if (callee === assert || callee === assert.strict) return true;
  return typeof callee === 'function' && indexOf(functionText(callee), 'innerOk(ok, ') >= 0;
}

/** If `callee` is such an assertion, fails as it would have. `call` is the text of the call. */
export function failBareAssertion(callee: unknown, value: unknown, call: string): void {
  if (!quotesItsCall(callee)) return;
  try {
    callee(value, `The expression evaluated to a falsy value:\n\n${reindented(call)}\n`);
  } catch (error) {
    (error as { generatedMessage: boolean }).generatedMessage = true;
    throw error;
  }
}
