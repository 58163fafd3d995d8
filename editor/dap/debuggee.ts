// One recording as a client sees it: threads, frames, values and output, at the position that the replay has reached.
import path from 'node:path';
import type { DebugProtocol as Protocol } from '@vscode/debugprotocol';
import type { LastRecording } from '../../commands/last.ts';
import type { Breakpoint } from '../../replay/breakpoints/breakpoint.ts';
import { locationsIn } from '../../replay/breakpoints/lines.ts';
import { dataBreakpoint } from '../../replay/breakpoints/writes.ts';
import { Expression, followPath } from '../../replay/evaluate.ts';
import { outputOf, type Written } from '../../replay/output.ts';
import { Replay, type StackFrame } from '../../replay/replay.ts';
import { variablesAt, type Held, type Viewpoint } from '../../replay/values.ts';
import { refuse, WhysliceError } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, SourceFile, Stream } from '../../trace/trace.ts';
import type { Places } from './places.ts';
import { Variables } from './variables.ts';

/** A deep recursion has many more, which say the same. */
const MOST_FRAMES = 1000;

export class Debuggee {
  readonly last: LastRecording;
  readonly replay: Replay;
  readonly places: Places;
  readonly variables = new Variables();
  readonly #frames = new Map<number, StackFrame & { isTop: boolean }>();
  /** What has yet to be shown. Each piece is shown once, when the replay first passes it. */
  readonly #output: Written[];
  #lastFrame = 0;

  /** `recording` is that of `last`, on its sources. `stdout` is what the run wrote, unless that is to be read from its trace. */
  constructor(last: LastRecording, recording: Recording, places: Places, stdout?: string) {
    [this.last, this.places, this.replay] = [last, places, new Replay(recording)];
    // The indexes of variables and of values take a pass over the run, which is better made now than in a step.
    for (const stream of this.replay.threads.slice(0, 1)) {
      variablesAt({ ...this.replay.positionIn(stream), recording, now: 0 });
      stream.values.timeOf(0);
    }
    this.#output = stdout === '' ? [] : outputOf(recording, this.replay.order, stdout).reverse();
  }

  /** Call it after each move. */
  forgetStop(): void {
    this.variables.clear();
    this.#frames.clear();
  }

  /** What was written before a time, and has not been taken yet. */
  takeOutput(time: number): Protocol.OutputEvent['body'][] {
    const taken = this.#output.splice(this.#output.findLastIndex((each) => each.time >= time && time < Infinity) + 1);
    const sources = new Map<SourceFile, Protocol.Source>();
    return taken.reverse().map(({ text, located }) => {
      if (located === undefined) return { category: 'stdout', output: text };
      const { file, site } = located;
      if (!sources.has(file)) sources.set(file, this.places.sourceOf(file));
      return { category: 'stdout', output: text, source: sources.get(file), ...this.places.at(site.lines[0], 1) };
    });
  }

  idOf(stream: Stream): number {
    return this.replay.threads.indexOf(stream) + 1;
  }

  streamOf(threadId: number): Stream {
    return this.replay.threads[threadId - 1] ?? refuse('usage', `There is no thread ${threadId}`);
  }

  get threads(): Protocol.Thread[] {
    const { tests, cwd, trace } = this.replay.recording;
    return this.replay.threads.map((stream, i) => {
      const [[process], [start]] = [stream.notesOf('process'), stream.notesOf('start')];
      const test = tests.find((each) => each.stream === process?.id && each.file !== undefined);
      const script = test ? nameFrom(cwd, test.file!) : path.basename(process?.thread?.replace(/\W\d+$/, '') ?? '');
      // A worker thread has no main script, so it is named for the file that it ends in.
      const last = trace.sites[stream.siteOf(this.replay.stopsIn(stream).last)]!.file.path;
      const which = `process ${start?.pid}${start?.thread ? `, thread ${start.thread}` : ''}`;
      return { id: i + 1, name: `${script || last} (${which})` };
    });
  }

  stackTrace({ threadId, startFrame = 0, levels }: Protocol.StackTraceArguments): Protocol.StackTraceResponse['body'] {
    const stack = this.replay.stackIn(this.streamOf(threadId), MOST_FRAMES);
    const sources = new Map<SourceFile, Protocol.Source>();
    const { scopes, sites } = this.replay.recording.facts.scopes();
    const isInField = ({ id }: Located): boolean => scopes[scopes[sites[id]!.scope].body].parent !== undefined;
    const stackFrames = stack.slice(startFrame, levels ? startFrame + levels : undefined).map((frame) => {
      const { file, site } = frame.located;
      if (!sources.has(file)) sources.set(file, this.places.sourceOf(file));
      this.#frames.set(++this.#lastFrame, { ...frame, isTop: frame === stack[0] });
      const name = file.functionOf(site) ?? (isInField(frame.located) ? '(class field)' : '(top level)');
      return { id: this.#lastFrame, name, source: sources.get(file), ...this.places.at(frame.line, frame.column) };
    });
    return { stackFrames, totalFrames: stack.length };
  }

  /** Without an id, the innermost of the thread that has stopped. */
  frameOf(id: number | undefined): StackFrame & { isTop: boolean } {
    if (id !== undefined) return this.#frames.get(id) ?? refuse('usage', 'That frame belongs to an earlier stop');
    const { stream } = this.replay.position ?? refuse('usage', 'The replay has not stopped anywhere yet');
    return { ...this.replay.stackIn(stream, MOST_FRAMES)[0], isTop: true };
  }

  viewpointOf(frameId: number | undefined): Viewpoint {
    return this.frameOf(frameId).viewpoint ?? refuse('not-in-trace', 'No step of this call was recorded');
  }

  scopes(frameId: number): Protocol.Scope[] {
    const { viewpoint, isTop } = this.frameOf(frameId);
    if (viewpoint === undefined) return [];
    const { stream, step, now } = viewpoint;
    const origin = isTop && now < step ? this.replay.stopsIn(stream).returnBefore(step) : undefined;
    const value = origin === undefined ? undefined : stream.values.valueOf(origin);
    if (value === undefined) return this.variables.scopesAt(viewpoint, []);
    // It is named for its function, which may only be the callback of what the frame has called.
    const { file, site } = viewpoint.recording.trace.sites[stream.siteOf(origin!)]!;
    const name = `${file.functionOf(site)} returned`;
    return this.variables.scopesAt(viewpoint, [{ name, value: stream.values.asOf(value, now), origin: origin! }]);
  }

  evaluate({ expression, frameId }: Protocol.EvaluateArguments): Protocol.EvaluateResponse['body'] {
    const viewpoint = this.viewpointOf(frameId);
    const parsed = new Expression(expression);
    try {
      const { held, text } = parsed.resultAt(viewpoint);
      if (held === undefined) return { result: text, variablesReference: 0 };
      const { value, type, variablesReference, indexedVariables, namedVariables } = this.variables.variableOf(
        viewpoint,
        held,
      );
      return { result: value, type, variablesReference, indexedVariables, namedVariables };
    } catch (error) {
      throw error instanceof WhysliceError ? error : new WhysliceError({ code: 'usage', message: String(error) });
    }
  }

  /** The breakpoint on the writes to what a client has pointed at, if steps write that. */
  watch({ variablesReference, name, frameId }: Protocol.DataBreakpointInfoArguments): {
    path: string;
    breakpoint?: Breakpoint;
  } {
    const named = (viewpoint: Viewpoint): { viewpoint: Viewpoint; held?: Held } => ({
      viewpoint,
      held: followPath(viewpoint, name),
    });
    const { viewpoint, held } = variablesReference
      ? this.variables.partNamed(variablesReference, name)
      : named(this.viewpointOf(frameId));
    return { path: held?.path ?? name, breakpoint: held && dataBreakpoint(viewpoint, held) };
  }

  locations({ source, line, endLine = line }: Protocol.BreakpointLocationsArguments): Protocol.BreakpointLocation[] {
    const file = this.places.fileOf(source);
    const isCurrent = file !== undefined && (source.sourceReference || this.places.isAsOnDisk(file));
    const all = isCurrent ? locationsIn(this.replay.recording, file.path) : [];
    return all
      .map((each) => this.places.at(each.line, each.column))
      .filter((each) => each.line >= line && each.line <= endLine);
  }
}
