// `node:timers/promises`.
export function setTimeout(ms = 0): Promise<void> {
  return new Promise((resolve) => globalThis.setTimeout(resolve, ms));
}

export const setImmediate = (): Promise<void> => setTimeout();
