// Without a message, Node's `assert(x)` quotes the file at its caller's position, which instrumenting has moved.
const { getBuiltinModule } = process;

/** If `callee` is that `assert`, fails as it would have. `call` is the text of the call. */
export function failBareAssertion(callee: unknown, value: unknown, call: string): void {
  const assert: typeof import('node:assert') = getBuiltinModule('node:assert');
  if (callee !== assert && callee !== assert.strict) return;
  const indent = /\n([ \t]*).*$/.exec(call)?.[1] ?? '';
  try {
    assert(value, `The expression evaluated to a falsy value:\n\n  ${call.replaceAll(`\n${indent}`, '\n  ')}\n`);
  } catch (error) {
    (error as { generatedMessage: boolean }).generatedMessage = true;
    throw error;
  }
}
