/** Whether a name has a value. One that a compiler has dropped, as it does that of a `const enum`, has none. */
export function exists(read: () => unknown): boolean {
  try {
    return read() !== undefined;
  } catch {
    return false;
  }
}
