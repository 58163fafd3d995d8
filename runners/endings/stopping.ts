// The two ways to stop a call. An abort discards its work, and an interruption keeps the answer so far.
import { catchSignals, interruption } from './interruption.ts';

export interface StopOptions {
  /** Aborting it kills the call's processes and removes its temporary folders. The call then rejects with its reason. */
  signal?: AbortSignal;
  /** Catches SIGINT, SIGTERM and SIGHUP while programs run. They then end the work early, with the answer so far. */
  handleSignals?: boolean;
}

export const isStopped = ({ signal, handleSignals = false }: StopOptions): boolean =>
  signal?.aborted === true || (handleSignals && interruption() !== undefined);

/** Tells `listener` which signal the call's processes should get, until the function that it returns is called. */
export function onStop({ signal, handleSignals }: StopOptions, listener: (name: NodeJS.Signals) => void): () => void {
  const kill = (): void => listener('SIGKILL');
  const release = handleSignals ? catchSignals(listener) : undefined;
  signal?.addEventListener('abort', kill);
  return () => {
    signal?.removeEventListener('abort', kill);
    release?.();
  };
}

/** Signals are caught for the whole of `work`, so that one in an early phase keeps the later ones from starting runs. */
export async function stoppable<T>({ signal, handleSignals }: StopOptions, work: () => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  const release = handleSignals ? catchSignals() : undefined;
  try {
    return await work();
  } finally {
    release?.();
    // Whatever the work gave or threw after an abort comes from its processes being killed.
    signal?.throwIfAborted();
  }
}
