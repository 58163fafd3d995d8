import { fileURLToPath } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isNativeError } from '../../analysis/intrinsics.ts';
import { show, stackHere, type Report } from '../child/failure.ts';
import { active } from '../child/runtimes.ts';
import { root, type Scope } from '../child/scopes.ts';
import { restart } from '../child/warm.ts';
import { hasMethods, type Adapter } from './adapter.ts';

interface Result {
  ok: boolean;
  todo?: unknown;
  name: unknown;
  operator?: string;
  actual?: unknown;
  expected?: unknown;
  error?: unknown;
}

interface Test {
  name: string;
  _skip: boolean;
  _cb?: unknown;
  run(): void;
  emit(event: string, detail?: unknown): boolean;
}

const scopes = new WeakMap<Test, Scope>();

/** tape does not know where a test was declared. */
function callerFile(): string | undefined {
  const frames = stackHere().matchAll(/^\s*at (?:[^(\n]*\()?(.+):\d+:\d+\)?$/gm);
  const file = [...frames].map((frame) => frame[1]).find((each) => !/^node:|[\\/]node_modules[\\/]/.test(each));
  return file?.startsWith('file:') ? fileURLToPath(file) : file;
}

function reportOf(result: Result): Report {
  const { name, operator, actual, expected } = result;
  const error = operator === 'error' ? (actual ?? result.error) : /throw/i.test(operator ?? '') && actual;
  if (isNativeError(error)) return { error };
  const compared = 'expected' in result ? `: got ${show(actual)}, not ${show(expected)}` : '';
  return { message: String(name) + compared };
}

function watchTests({ prototype }: { prototype: Test }): void {
  if (!hasMethods('tape', prototype, 'run', 'emit')) return;
  Object.assign(restart, { hasRunner: true, stateful: /\/node_modules\/tape\/(index\.js|bin\/tape)$/ });
  wrapMethod(prototype, 'run', (test, proceed) => {
    const scope = scopes.get(test) ?? root.add('test', test.name);
    scopes.set(test, scope);
    test._skip ||= !scope.isWanted;
    if (!test._skip && test._cb) {
      active().tracer?.adoptContext(test);
      scope.open();
    }
    return proceed();
  });
  wrapMethod(prototype, 'emit', (test, proceed, [event, detail]) => {
    const scope = scopes.get(test);
    const result = detail as Result;
    if (scope === undefined || scope.id === 0) return proceed();
    if (event === 'test') scopes.set(detail as Test, scope.add('test', (detail as Test).name));
    else if (event === 'result' && result.ok === false && !result.todo) scope.fail(reportOf(result));
    else if (event === 'end') scope.close();
    return proceed();
  });
}

function watchDeclarations({ prototype }: { prototype: { push(test: Test): void } }): void {
  if (!hasMethods('tape', prototype, 'push')) return;
  wrapMethod(prototype, 'push', (_, proceed, [test]) => {
    scopes.set(test, root.add('test', test.name, callerFile()));
    return proceed();
  });
}

export const tape: Adapter = {
  name: 'tape',
  versions: [4, 5],
  patches: [
    { path: /\/node_modules\/tape\/lib\/test\.js$/, loaded: watchTests },
    { path: /\/node_modules\/tape\/lib\/results\.js$/, loaded: watchDeclarations },
  ],
};
