// The calls of a Vitest worker to its main process.
import { apply, toJson, type AnyFunction } from '../../analysis/intrinsics.ts';
import { keepingSequence } from '../child/pins.ts';

export interface Caller {
  rpc: Record<string | symbol, AnyFunction>;
}

/** Their answers depend only on the files, which are the same in every run. */
const LOOKUPS = /^(?:fetch|resolve|resolveId|resolveSnapshotPath)$/;
/** These feed Vitest's reporters. The scopes of a re-run tell all that is read of it. */
const REPORTS =
  /^(?:on(?:Queued|Collected|Task\w+|UserConsoleLog|UnhandledError|AfterSuiteRun|TestModuleDependencies|AsyncLeaks)|snapshotSaved)$/;

function intercept(state: Caller, replace: (name: string, call: AnyFunction) => AnyFunction): void {
  const get = (rpc: Caller['rpc'], name: string | symbol): unknown => {
    const call = rpc[name];
    return typeof name === 'string' && typeof call === 'function' ? Object.assign(replace(name, call), call) : call;
  };
  state.rpc = new Proxy(state.rpc, { get });
}

/** Each call takes its id from `Math.random`, and a worker that is kept makes fewer calls than a new one. */
export function hideCallsFromRandom(state: Caller): void {
  intercept(
    state,
    (_, call) =>
      (...args: unknown[]) =>
        keepingSequence(() => apply(call, undefined, args)),
  );
}

/** A worker that is kept reports nothing, and asks each question once. */
export function answerLocally(state: Caller): void {
  const answers = new Map<string, unknown>();
  intercept(state, (name, call) => {
    // The caller of a report with an annotation expects to get that back.
    if (REPORTS.test(name)) return async (_: unknown, annotation: unknown) => annotation;
    if (!LOOKUPS.test(name)) return call;
    return async (...args: unknown[]) => {
      const key = toJson([name, args]);
      if (!answers.has(key)) answers.set(key, await apply(call, undefined, args));
      return answers.get(key);
    };
  });
}
