// The events of Jest's test framework, for one file.
import { isGeneratorFunction } from 'node:util/types';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { active } from '../child/runtimes.ts';
import { currentScope, followAsyncWork, type Scope } from '../child/scopes.ts';

/** A test, or a `describe` block. */
interface Entry {
  name: string;
  mode?: string;
  children?: Entry[];
  concurrent?: boolean;
  fn(): unknown;
  /** Each is an error, or one with the place that declared its test. */
  errors: unknown[];
}

interface Event {
  name: string;
  test?: Entry;
  describeBlock?: Entry;
  hook?: { type: string };
  error?: unknown;
  runtimeGlobals?: { expect: { getState(): { snapshotState?: { save(): object } } } };
}

export type Handler = (event: Event, state: { rootDescribeBlock: Entry }) => unknown;

export function circusHandler(file: Scope): Handler {
  const scopes = new Map<Entry | undefined, Scope>();
  let globals: Event['runtimeGlobals'];

  function declare(entry: Entry, scope: Scope): void {
    scopes.set(entry, scope);
    if (!scope.isWanted) entry.mode = 'skip';
    for (const child of entry.children ?? []) declare(child, scope.add(child.children ? 'suite' : 'test', child.name));
  }

  /** Jest 29 starts concurrent tests long before it says so, and runs the others meanwhile. */
  function followTests(): void {
    followAsyncWork();
    for (const [entry, scope] of scopes) {
      if (typeof entry!.fn === 'function' && !isGeneratorFunction(entry!.fn))
        wrapMethod(entry!, 'fn', (_, proceed) => scope.during(proceed));
    }
  }

  /** A new inline snapshot would be written at its position in the instrumented text. */
  function keepSnapshots(): void {
    const { snapshotState } = globals?.expect.getState() ?? {};
    if (snapshotState) wrapMethod(snapshotState, 'save', () => ({ deleted: false, saved: false }));
  }

  return ({ name, test, describeBlock, hook, error, runtimeGlobals }, state) => {
    const scope = scopes.get(test ?? describeBlock);
    switch (name) {
      case 'setup':
        return (globals = runtimeGlobals);
      case 'run_start':
        keepSnapshots();
        declare(state.rootDescribeBlock, file);
        return [...scopes.keys()].some((entry) => entry!.concurrent) && followTests();
      case 'run_describe_start':
      case 'test_started':
        return scope?.isOpen || scope?.open();
      case 'hook_failure':
        // Each test of the block will fail with this error, when its steps are no longer at hand.
        return hook!.type === 'beforeAll' ? active().tracer?.blame({ value: error }) : scope?.fail({ error });
      case 'test_fn_failure':
        return scope?.fail({ error });
      case 'error':
        return currentScope().fail({ error });
      case 'test_done':
        if (test!.errors.length > 0) scope?.fail({ error: [test!.errors[0]].flat().find(Boolean) });
        return scope?.close(test!.errors.length > 0 ? 'failed' : 'passed');
      case 'run_describe_finish':
        return scope === file || scope?.close();
    }
  };
}
