// Loads a test runner, and holds its main script back until whyslice says which tests are to run.
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { parseJson } from '../../analysis/intrinsics.ts';
import { RELEASED, type Orders } from '../protocol.ts';
import { setOrders, settings, waitFor } from './client.ts';
import { readText } from './real-files.ts';

export const standsBy = settings.standsBy === true && isMainThread && process.ppid === settings.server;

/** @startup */
export function standBy(preload: () => unknown): void {
  const file = settings.orders!;
  const release = (): void => {
    if (!waitFor(file + RELEASED)) process.exit(1);
    setOrders(parseJson(readText(file)) as Orders);
  };
  // Node starts the main script through this property, so that it can be replaced.
  wrapMethod(Module, 'runMain', (_, proceed) => {
    // Whatever cannot be loaded now will fail again for the runner, if it needs that.
    void Promise.allSettled([(async () => preload())()]).then(() => setImmediate(() => (release(), proceed())));
  });
}
