// Loads a test runner, and holds its main script back until whyslice says which tests are to run.
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { parseJson } from '../../analysis/intrinsics.ts';
import { RELEASED, type Orders } from '../protocol.ts';
import { setOrders, settings, waitFor } from './client.ts';
import { readText } from './real-files.ts';

export const standsBy = settings.standsBy === true && isMainThread && process.ppid === settings.server;

/**
 * What cannot be loaded now will fail again for the runner, if it needs that.
 * @startup
 */
async function startAfter(preload: () => unknown, runMain: () => unknown): Promise<void> {
  await Promise.allSettled([Promise.resolve().then(preload)]);
  if (!waitFor(settings.orders! + RELEASED)) process.exit(1);
  setOrders(parseJson(readText(settings.orders!)) as Orders);
  // An error of the script's must be an uncaught exception, and no rejection.
  setImmediate(runMain);
}

/**
 * Node starts the main script through this property, so that it can be replaced.
 * @startup
 */
export function standBy(preload: () => unknown): void {
  // eslint-disable-next-line whyslice/no-replaceable -- the program starts only with this call
  wrapMethod(Module, 'runMain', (_, proceed) => void startAfter(preload, proceed));
}
