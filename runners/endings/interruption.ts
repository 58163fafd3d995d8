// The signals of this process. While they are caught, they do not end it, but only tell those who listen.

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm and `timeout` pass on a signal that has also come by itself, so one that follows at once is the same. */
const ECHO_MS = 1000;

type Listener = (signal: NodeJS.Signals) => void;

const catchers = new Set<{ listener?: Listener }>();
let received: NodeJS.Signals | undefined;
let receivedAt = 0;
let catchesUntilExit = false;
let onRepeat: Listener | undefined;

/** The signal that has come, if one has. It is forgotten once nothing catches signals any more. */
export const interruption = (): NodeJS.Signals | undefined => received;

/** Acts as if this signal had come. */
export function interrupt(signal: NodeJS.Signals): void {
  if (received === undefined) receivedAt = performance.now();
  else if (performance.now() - receivedAt > ECHO_MS) onRepeat?.(signal);
  received = signal;
  for (const { listener } of [...catchers]) listener?.(signal);
}

/** Catches signals until the function that it returns is called. */
export function catchSignals(listener?: Listener): () => void {
  const catcher = { listener };
  if (catchers.size === 0) for (const signal of SIGNALS) process.on(signal, interrupt);
  catchers.add(catcher);
  return () => {
    if (catchesUntilExit) return void delete catcher.listener;
    if (!catchers.delete(catcher) || catchers.size > 0) return;
    for (const signal of SIGNALS) process.off(signal, interrupt);
    received = undefined;
  };
}

/**
 * For the command line: from the first run on, an answer is worth finishing. Before it, a signal ends the process.
 * `repeated` is called if a second signal comes.
 */
export function catchSignalsUntilExit(repeated?: Listener): void {
  catchesUntilExit = true;
  onRepeat = repeated;
}
