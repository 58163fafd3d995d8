// The tests and suites of this thread, and which of them is running. Adapters drive this, and nothing else.
import asyncHooks from 'node:async_hooks';
import {
  append,
  keys,
  realProcess,
  SafeMap,
  SafeWeakMap,
  some,
  startsWith,
  toJson,
} from '../../analysis/intrinsics.ts';
import type { ScopeId, Verdict } from '../../trace/test-notes.ts';
import { INSIDE_VARIABLE } from '../protocol.ts';
import { inProject, orders } from './client.ts';
import { describeFailure, type Report } from './failure.ts';
import { startTest } from './pins.ts';
import { active, activeStream } from './runtimes.ts';

const { createHook, executionAsyncResource } = asyncHooks;
const { set } = Reflect;

let lastId = 0;
/** In the order that they were opened. */
let open: Scope[] = [];
const tags = new SafeWeakMap<object, Scope>();

/** A title may hold a random id or the time. One that the first run did not have stands for the one at its position. */
function asInFirstRun(parent: string, position: string, own: string): string {
  const known = orders.known?.[parent];
  const earlier = known?.[position];
  if (earlier === undefined || earlier === own) return own;
  return some(keys(known!), (other) => known![other] === own) ? own : earlier;
}

export class Scope {
  /** The same in every run, and a prefix of the keys of the scopes in it. */
  readonly key: string;
  readonly name: string;
  readonly kind: 'suite' | 'test';
  readonly parent: Scope | undefined;
  readonly file: string | undefined;
  #position: string | undefined;
  id: ScopeId = 0;
  isOpen = false;
  hasFailed = false;
  readonly #namesakes = new SafeMap<string, number>();
  /** How many scopes it has from each file. A re-run may leave some files unloaded. */
  readonly #children = new SafeMap<string, number>();

  constructor(kind: Scope['kind'], key: string, name: string, file?: string, parent?: Scope) {
    this.kind = kind;
    this.key = inProject(key);
    this.name = inProject(name);
    this.file = file && inProject(file);
    this.parent = parent;
  }

  /** Call it in an order that is the same in every run: that is how namesakes are told apart. */
  add(kind: Scope['kind'], title: string, file = this.file): Scope {
    const isOwnFile = (file && inProject(file)) === this.file;
    const label = inProject(toJson(isOwnFile ? title : [file, title]));
    const earlier = this.#namesakes.get(label) ?? 0;
    this.#namesakes.set(label, earlier + 1);
    const source = isOwnFile ? '' : inProject(file ?? '');
    const index = this.#children.get(source) ?? 0;
    this.#children.set(source, index + 1);

    const position = `${source}#${index}`;
    const key = this.key + asInFirstRun(this.key, position, `${label}${earlier};`);
    const own = earlier === 0 ? title : `${title} (${earlier + 1})`;
    const scope = new Scope(kind, key, this.name ? `${this.name} > ${own}` : own, file, this);
    scope.#position = position;
    return scope;
  }

  /** For the root of a warm worker, between runs. */
  forget(): void {
    this.#namesakes.clear();
    this.#children.clear();
    this.hasFailed = false;
    open = [];
    enter(this);
  }

  /** A suite without a name, for a file. `variant` tells apart the projects that run one file. */
  addFile(file: string | undefined, variant = ''): Scope {
    return new Scope('suite', `${toJson([file, variant])};`, '', file, this);
  }

  /** Whether it is, holds, or is inside one of the tests that were asked for. */
  get isWanted(): boolean {
    const wanted = orders.only?.keys;
    return wanted === undefined || some(wanted, (key) => startsWith(key, this.key) || startsWith(this.key, key));
  }

  /** Starts an attempt. A later attempt takes the place of an earlier one. */
  open(file = this.file): this {
    this.close();
    const { kind, key, name } = this;
    const runtime = active();
    runtime.save();
    this.id = ++lastId;
    this.isOpen = true;
    this.hasFailed = false;
    append(open, this);
    runtime.note({
      type: 'open',
      scope: this.id,
      parent: this.parent!.id,
      kind,
      key,
      name,
      file: file && inProject(file),
      position: this.#position,
    });
    if (kind === 'test') startTest(key);
    runtime.tracer?.beginTest();
    enter(this);
    return this;
  }

  /** What `work` does and schedules belongs to this scope, which it opens if need be. What its caller does next does not. */
  during<T>(work: () => T): T {
    const outer = context;
    enter(this.isOpen ? this : this.open());
    try {
      return work();
    } finally {
      enter(outer);
    }
  }

  /** Likewise for whatever runs under an async resource that was made beforehand. */
  claim(resource: object): void {
    tags.set(resource, this);
  }

  /** Only the first failure of an attempt counts. Call it as early as can be: the steps behind it are still at hand. */
  fail(report: Report): void {
    if (this.hasFailed) return;
    const runtime = active();
    const blame = runtime.tracer?.blame('error' in report ? { value: report.error } : undefined);
    if (this.id === 0 && this !== root) this.open();
    this.hasFailed = true;
    runtime.save();
    runtime.note({ type: 'failure', scope: this.id, ...describeFailure(report), blame });
    publish();
  }

  close(verdict?: Verdict): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    const others: Scope[] = [];
    for (let i = 0; i < open.length; i++) if (open[i] !== this) append(others, open[i]);
    open = others;
    enter(context);
    active().save();
    active().note({ type: 'close', scope: this.id, verdict });
  }

  holds(other: Scope | undefined): boolean {
    return other !== undefined && (other === this || this.holds(other.parent));
  }
}

/** All that is outside any test or suite. */
export const root = new Scope('suite', '', '');
/** The scope that started what is running, and the one that it is done for. */
let context = root;
let current = root;

export const currentScope = (): Scope => current;
export const hasOpenScope = (): boolean => open.length > 0;

/** Work that a suite or a finished test has left behind, such as a server, is done for the test that is running. */
function runningUnder(scope: Scope): Scope {
  if (!scope.isOpen && scope !== root) return runningUnder(scope.parent!);
  for (let i = open.length - 1; i >= 0; i--) if (scope.holds(open[i])) return open[i];
  return scope;
}

let publishing: { ofRoot: boolean; sandbox?: NodeJS.ProcessEnv } = { ofRoot: false };

/** Processes that start from now on learn which scope they work for. */
function publish(): void {
  if (current === root && !publishing.ofRoot && lastId === 0) return;
  const value = current === root && !publishing.ofRoot ? '' : `${activeStream()} ${current.id} ${current.hasFailed}`;
  set(realProcess.env, INSIDE_VARIABLE, value);
  if (publishing.sandbox !== undefined) set(publishing.sandbox, INSIDE_VARIABLE, value);
}

/** `ofRoot` is for a process that is a test by itself. `sandbox` is the copy of the environment that tests see. */
export function publishScopes(how: Partial<typeof publishing>): void {
  publishing = { ...publishing, ...how };
  publish();
}

let attributed = 0;

function enter(scope: Scope): void {
  context = scope;
  current = runningUnder(scope);
  if (current.id === attributed) return;
  active().attribute((attributed = current.id));
  active().steerer?.moveTo(current);
  publish();
}

const interrupted: Scope[] = [];
const concurrency = createHook({
  init: (_id, _type, _trigger, resource) => void tags.set(resource, context),
  before() {
    append(interrupted, context);
    enter(tags.get(executionAsyncResource()) ?? root);
  },
  after() {
    if (interrupted.length === 0) return;
    enter(interrupted[interrupted.length - 1]);
    interrupted.length--;
  },
});

/** Without this, all belongs to the scope that was opened last. It slows promises down, so it is only for overlap. */
export const followAsyncWork: () => void = concurrency.enable.bind(concurrency);

/** The process is ending, so whatever is running has failed. */
export function abandonScopes(code: unknown): void {
  const scope = runningUnder(context);
  if (scope !== root)
    scope.fail({ message: `The process exited with code ${code as number} before this had ended`, reason: 'exit' });
}
