// Some getters of untraced code give a new copy at each read, which can get its origins only once it is there.
let waiting: ((value: unknown) => void) | undefined;

/** Has `describe` called with the value of the read that is beginning. As none may be, it must check that value. */
export function awaitRead(describe: (value: unknown) => void): void {
  waiting = describe;
}

export function noteRead(value: unknown): void {
  if (waiting === undefined) return;
  const describe = waiting;
  waiting = undefined;
  describe(value);
}
