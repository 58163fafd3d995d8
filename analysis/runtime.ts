import type { Context } from 'node:vm';
import type { Note, OutputNote, Request } from '../trace/notes.ts';
import type { Steering } from '../trace/steering.ts';
import type { Blame, ScopeId } from '../trace/test-notes.ts';
import type { ChildName } from './links/child-names.ts';
import type { Traffic } from './http/install.ts';
import type { Whereabouts } from './steering/steer.ts';

/** What a mode's runtime offers to whoever has installed it. */
export interface Runtime {
  /** What instrumented code calls. */
  probes: object;
  /** Where each realm needs probes of its own, but no runtime. */
  probesIn?(realm: Context): object;
  note(note: Note): void;
  /** What runs from now on belongs to this scope. */
  attribute(scope: ScopeId): void;
  /** Writes out all that is known so far. The program goes on. */
  save(): void;
  /** The same, at a moment when the program is waiting. */
  idle(): void;
  finish(): void;
  /** Only where steps are recorded. */
  tracer?: Tracer;
  /** Only where outcomes can be forced. */
  steerer?: Steerer;
}

export interface Steerer {
  /** Starts a run, in the thread of that name. */
  steer(steering: Steering | undefined, thread: string): void;
  moveTo(scope: Whereabouts): void;
}

export interface Tracer {
  /** A test starts, and owes nothing to the calls that are running. */
  beginTest(): void;
  /** Calls of this object's methods are assertions. */
  adoptContext(context: object): void;
  /** Explains a failure that is being reported. `error` is missing if nothing was thrown. */
  blame(error?: { value: unknown }): Blame;
  /** The call that is running has made output which is as expected. */
  confirm(): void;
  /** `require` has loaded a file, which may be an ES module. */
  required(exports: unknown, path: string): void;
  /** The methods of this object write output, and change nothing that they are given. */
  adoptSink(sink: object, to: OutputNote['to']): void;
  wroteOutput(to: OutputNote['to'], text: string): void;
  /** What runs from now on works for this request, or for none. */
  serve(request: Request): void;
  leaveRequest(): void;
  /** What a process that is being started is to be told, if traced code is starting it. */
  childStarting(): ChildName | undefined;
  /** To be told of the HTTP messages that the thread sends and receives. */
  traffic: Traffic;
  noteUncaught(error: unknown, at?: [source: number, line: number]): void;
}
