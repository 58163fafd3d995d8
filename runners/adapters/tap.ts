import { AsyncResource } from 'node:async_hooks';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isNativeError } from '../../analysis/intrinsics.ts';
import { show, type Report } from '../child/failure.ts';
import { active } from '../child/runtimes.ts';
import { followAsyncWork, root, type Scope } from '../child/scopes.ts';
import { restart } from '../child/warm.ts';
import { FILES_VARIABLE } from '../protocol.ts';
import { addArguments, hasMethods, type Adapter } from './adapter.ts';

interface Extra {
  todo?: unknown;
  skip?: unknown;
  found?: unknown;
  wanted?: unknown;
  origin?: unknown;
  diff?: string;
}

interface Test {
  name: string;
  /** Its async resource, which leads to the test itself even from a proxy. */
  hook: { test: Test };
  /** From version 18, what a test's function is given. */
  t?: object;
  cb?: (t: { end(): void }) => void;
  fail(message?: string | Extra, extra?: Extra): unknown;
  threw(error: unknown): unknown;
  on(event: 'subtestStart', listener: (child: Test) => void): void;
  on(event: 'complete', listener: (results: { ok: boolean; failures: { name?: string }[] }) => void): void;
}

let isCommand = false;
/** The error that tap is turning into a failed assertion. */
let thrown: Report | undefined;
const seen = new WeakSet<object>();

function reportOf(message: string, { found, wanted, origin, diff }: Extra): Report {
  const error = [origin, found].find(isNativeError);
  if (error !== undefined) return { error };
  const compared = found === undefined && wanted === undefined ? '' : `: got ${show(found)}, not ${show(wanted)}`;
  return { message: diff ? `${message}\n${diff}` : message + compared };
}

function watch(test: Test, scope: Scope): void {
  let hasFailedChild = false;
  // A subtest that runs a process makes no assertions here.
  if (typeof test.fail === 'function') {
    wrapMethod(test, 'threw', (_, proceed, [error]) => {
      thrown = { error };
      try {
        return proceed();
      } finally {
        thrown = undefined;
      }
    });
    wrapMethod(test, 'fail', (_, proceed, [message, given]) => {
      const extra = (typeof message === 'object' ? message : given) ?? {};
      if (!extra.todo && !extra.skip)
        scope.fail(thrown ?? reportOf(typeof message === 'string' ? message : 'failed', extra));
      return proceed();
    });
  }
  test.on('subtestStart', ({ hook: { test: child } }) => {
    const inner = scope.add('test', child.name, process.argv[1]);
    if (!inner.isWanted) return void (child.cb &&= (t) => t.end());
    for (const context of [test, test.t, child, child.t]) if (context) active().tracer?.adoptContext(context);
    watch(child, inner.open());
    inner.claim(child.hook);
    child.on('complete', ({ ok }) => void (hasFailedChild ||= !ok));
  });
  if (scope === root) return;
  test.on('complete', ({ ok, failures }) => {
    // As under tape, a parent is judged by its own assertions.
    if (!ok && !hasFailedChild) scope.fail({ message: failures[0]?.name ?? 'failed' });
    scope.close();
  });
}

export const tap: Adapter = {
  name: 'tap',
  versions: [16, 21],
  prepare({ major }) {
    isCommand = true;
    process.env[FILES_VARIABLE] = String(process.pid);
    // Its coverage would be that of instrumented code, and too little of it is an error.
    if (major < 18) addArguments('--no-coverage', '--no-check-coverage');
    else Object.assign(process.env, { TAP_DISABLE_COVERAGE: '1', TAP_ALLOW_EMPTY_COVERAGE: '1' });
  },
  listen() {
    if (isCommand) return;
    // tap may be loaded as ES modules. Either way each test makes an async resource, and enters it at once.
    wrapMethod(AsyncResource.prototype, 'runInAsyncScope', (resource, proceed) => {
      const test = resource.constructor.name === 'TapWrap' ? (resource as { test?: Test }).test : undefined;
      if (test?.constructor.name === 'TAP' && !seen.has(test) && hasMethods('tap', test, 'fail', 'threw', 'on')) {
        seen.add(test);
        Object.assign(restart, { hasRunner: true, stateful: /\/node_modules\/(lib)?tap\/lib\/tap\.js$/ });
        followAsyncWork();
        active().tracer?.adoptContext(test);
        watch(test, root);
      }
      return proceed();
    });
  },
};
