// The events of Jest's test framework, for one file.
import { isGeneratorFunction } from 'node:util/types';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { active } from '../child/runtimes.ts';
import { currentScope, followAsyncWork, type Scope } from '../child/scopes.ts';
import { isWarm } from '../child/warm.ts';
import { holdConcurrentTests, type TestFunction } from './jest-concurrent.ts';
import { keepSnapshots, type Expect } from './jest-snapshots.ts';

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
  runtimeGlobals?: { expect: Expect; test: TestFunction };
}

export type Handler = (event: Event, state: Record<'rootDescribeBlock' | 'currentDescribeBlock', Entry>) => unknown;

export function circusHandler(file: Scope, major: number): Handler {
  const scopes = new Map<Entry | undefined, Scope>();
  let globals: Event['runtimeGlobals'];
  let release: ((all: typeof scopes) => void) | undefined;

  function declare(entry: Entry, scope: Scope): void {
    scopes.set(entry, scope);
    if (!scope.isWanted) entry.mode = 'skip';
    for (const child of entry.children ?? []) declare(child, scope.add(child.children ? 'suite' : 'test', child.name));
    // A warm worker would spend much of each run on reporting the others as skipped.
    if (isWarm && entry.children) entry.children = entry.children.filter((child) => scopes.get(child)!.isWanted);
  }

  /** Jest 28 and 29 start concurrent tests long before they say so, and run the others meanwhile. */
  function followTests(): void {
    followAsyncWork();
    for (const [entry, scope] of scopes) {
      if (typeof entry!.fn === 'function' && !isGeneratorFunction(entry!.fn))
        wrapMethod(entry!, 'fn', (_, proceed) => scope.during(proceed));
    }
  }

  return ({ name, test, describeBlock, hook, error, runtimeGlobals }, state) => {
    const scope = scopes.get(test ?? describeBlock);
    switch (name) {
      case 'setup':
        globals = runtimeGlobals;
        if (major === 27)
          release = holdConcurrentTests(globals!.test, () => state.currentDescribeBlock.children!.at(-1));
        return;
      case 'run_start':
        keepSnapshots(globals?.expect);
        declare(state.rootDescribeBlock, file);
        release?.(scopes);
        return [...scopes.keys()].some((entry) => entry!.concurrent) && followTests();
      case 'run_describe_start':
        return scope?.isOpen || scope?.open();
      case 'test_start':
        return scope?.isWanted && !scope.isOpen && scope.open();
      case 'test_skip':
      case 'test_todo':
        return scope?.close('skipped');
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
