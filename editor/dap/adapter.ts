// The Debug Adapter Protocol, over a recording. `launch` records the whole run, and all that follows only reads it.
import { setTimeout as delay } from 'node:timers/promises';
import { DebugSession, Event, Response } from '@vscode/debugadapter';
import type { DebugProtocol as Protocol } from '@vscode/debugprotocol';
import type { Conversation } from '../../commands/conversation.ts';
import type { LastRecording } from '../../commands/last.ts';
import type { SuiteOptions } from '../../index.ts';
import type { Hit } from '../../replay/breakpoints/breakpoint.ts';
import type { Direction, Position } from '../../replay/position.ts';
import type { Arrival, Stride } from '../../replay/replay.ts';
import { inTurn } from '../../support/in-turn.ts';
import { problemOf, refuse } from '../../support/problem.ts';
import { describingProgress } from '../../viz/progress.ts';
import { sentenceOf } from '../sentences.ts';
import { Breakpoints, FILTERS, type Known } from './breakpoints.ts';
import type { Debuggee } from './debuggee.ts';
import { launch, type LaunchArguments } from './launch.ts';
import { answerInConsole } from './questions.ts';

const CAPABILITIES: Protocol.Capabilities = {
  supportsStepBack: true,
  supportsSteppingGranularity: true,
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsDataBreakpoints: true,
  supportsBreakpointLocationsRequest: true,
  supportsEvaluateForHovers: true,
  supportsExceptionInfoRequest: true,
  supportsDelayedStackTraceLoading: true,
  supportsCancelRequest: true,
  exceptionBreakpointFilters: FILTERS,
};

/** These do not wait for the request before them, as they are meant to end it or must not hold up a launch. */
const URGENT = ['initialize', 'pause', 'cancel', 'disconnect'];
/** Most clients send their breakpoints and `launch` at once, in either order. Some send `launch` only afterwards. */
const LAUNCH_WAIT_MS = 200;

/** A recording that is open already, and where to stop in it first. */
export interface Opening {
  last: LastRecording;
  position?: Position;
}

export class Adapter extends DebugSession {
  /** Nothing until `launch` has ended. */
  debuggee: Debuggee | undefined;
  readonly #conversation: Conversation;
  readonly #opening: Opening | undefined;
  readonly #breakpoints = new Breakpoints();
  readonly #whenFree = inTurn();
  readonly #launching = new Promise((resolve) => this.once('launch', resolve));
  #client: Protocol.InitializeRequestArguments = { adapterID: '' };
  #launch: LaunchArguments = {};
  /** Of the request that is being worked on. A move has the number 0. */
  #work = { seq: 0, controller: new AbortController() };
  #state: 'configuring' | 'configured' | 'stopped' | 'at the end' | 'gone' = 'configuring';
  #failure: Hit['failure'];

  constructor(conversation: Conversation, opening?: Opening) {
    super();
    [this.#conversation, this.#opening] = [conversation, opening];
  }

  /** Ends the run, if one is being recorded. The library calls this when the client has gone. */
  override shutdown(): void {
    this.#state = 'gone';
    this.#work.controller.abort();
    this.#whenFree(async () => super.shutdown());
  }

  #tell(event: string, body?: object): void {
    this.sendEvent(new Event(event, body));
  }

  get #open(): Debuggee {
    return this.debuggee ?? refuse('usage', 'Nothing has been recorded yet');
  }

  /* eslint-disable @typescript-eslint/no-explicit-any -- each handler states the type of its own arguments */
  readonly #handlers: Record<string, (args: any, signal: AbortSignal) => unknown> = {
    /* eslint-enable @typescript-eslint/no-explicit-any */
    initialize: (args: Protocol.InitializeRequestArguments) => {
      this.#client = args;
      return CAPABILITIES;
    },
    launch: (args: LaunchArguments, signal) => this.#record(args, signal),
    attach: () => refuse('usage', 'whyslice replays a recording, and cannot attach', 'Use `launch`.'),
    configurationDone: () => {
      this.#state = 'configured';
      this.#beginIfReady();
    },
    disconnect: () => this.shutdown(),
    // The move that it is meant for may have been asked for in the same breath.
    pause: () => void setImmediate(() => this.#work.seq === 0 && this.#work.controller.abort()),
    cancel: ({ requestId, progressId }: Protocol.CancelArguments) =>
      void ((requestId ?? Number(progressId)) === this.#work.seq && this.#work.controller.abort()),

    setBreakpoints: (args) => ({ breakpoints: this.#breakpoints.onLines(args) }),
    setDataBreakpoints: (args) => ({ breakpoints: this.#breakpoints.onData(args) }),
    setExceptionBreakpoints: ({ filters }: Protocol.SetExceptionBreakpointsArguments) =>
      void (this.#breakpoints.filters = filters),
    breakpointLocations: (args) => ({ breakpoints: this.debuggee?.locations(args) ?? [] }),
    dataBreakpointInfo: (args) => {
      const { path, breakpoint } = this.#open.watch(args);
      if (breakpoint === undefined) return { dataId: null, description: `No recorded step writes ${path}` };
      return { dataId: this.#breakpoints.offer(breakpoint), description: path, accessTypes: ['write'] };
    },

    continue: () => (this.#run('forward'), { allThreadsContinued: true }),
    reverseContinue: () => this.#run('backward'),
    next: (args) => this.#step(args, 'over', 'in'),
    stepIn: (args) => this.#step(args, 'in', 'in'),
    stepOut: (args) => this.#step(args, 'out', 'out'),
    stepBack: (args) => this.#step(args, 'back', 'back-in'),

    threads: () => ({ threads: this.debuggee?.threads ?? [] }),
    stackTrace: (args) => this.#open.stackTrace(args),
    scopes: ({ frameId }: Protocol.ScopesArguments) => ({ scopes: this.#open.scopes(frameId) }),
    variables: (args) => ({ variables: this.#open.variables.partsOf(args) }),
    source: ({ sourceReference }: Protocol.SourceArguments) => {
      const file = this.#open.places.fileOf({ sourceReference }) ?? refuse('not-in-trace', 'There is no such source');
      return { content: file.source.text, mimeType: 'text/javascript' };
    },
    exceptionInfo: () => {
      const { name, message } = this.#failure ?? refuse('usage', 'The replay has not stopped at a failure');
      return { exceptionId: name, description: message, breakMode: 'always' };
    },
    evaluate: async (args: Protocol.EvaluateArguments, signal) => {
      const answer = args.context === 'repl' && answerInConsole(this.#conversation, this.#open, args, { signal });
      return answer ? { result: (await answer).trimEnd(), variablesReference: 0 } : this.#open.evaluate(args);
    },
  };

  protected override dispatchRequest(request: Protocol.Request): void {
    const { command, seq } = request;
    const answer = async (): Promise<void> => {
      const response: Protocol.Response = new Response(request);
      const controller = new AbortController();
      if (!URGENT.includes(command)) this.#work = { seq, controller };
      try {
        if (!Object.hasOwn(this.#handlers, command)) refuse('usage', `whyslice does not answer \`${command}\``);
        if (this.#state === 'gone') controller.abort();
        response.body = await this.#handlers[command](request.arguments ?? {}, controller.signal);
      } catch (error) {
        const message = controller.signal.aborted ? 'cancelled' : sentenceOf(problemOf(error));
        // A client puts the variables into the format, so braces in the text itself are safe only there.
        const shown = { id: 1, format: '{text}', variables: { text: message }, showUser: command === 'launch' };
        Object.assign(response, { success: false, message, body: controller.signal.aborted ? {} : { error: shown } });
      }
      this.sendResponse(response);
      if (command === 'initialize') this.#tell('initialized');
    };
    if (URGENT.includes(command)) return void answer();
    if (command !== 'launch')
      return void Promise.race([this.#launching, delay(LAUNCH_WAIT_MS)]).then(() => this.#whenFree(answer));
    void this.#whenFree(answer);
    this.emit('launch');
  }

  async #withProgress<T>(work: (onProgress: SuiteOptions['onProgress']) => Promise<T>): Promise<T> {
    if (!this.#client.supportsProgressReporting) return work(undefined);
    const progressId = String(this.#work.seq);
    this.#tell('progressStart', { progressId, title: 'whyslice is recording', cancellable: true });
    try {
      return await work(describingProgress((message) => this.#tell('progressUpdate', { progressId, message })));
    } finally {
      this.#tell('progressEnd', { progressId });
    }
  }

  async #record(args: LaunchArguments, signal: AbortSignal): Promise<void> {
    const tell = (category: string, output: string): void => this.#tell('output', { category, output });
    const [conventions, last] = [this.#client, this.#opening?.last];
    const debuggee = await this.#withProgress((onProgress) =>
      launch(this.#conversation, args, { conventions, last, signal, onProgress, tell }),
    );
    [this.debuggee, this.#launch] = [debuggee, args];
    const log = (text: string, position: Position): void => {
      this.#showOutput(debuggee.replay.order.timeOf(position));
      this.#tell('output', { category: 'console', output: `${text}\n` });
    };
    for (const breakpoint of this.#breakpoints.setIn({
      recording: debuggee.replay.recording,
      places: debuggee.places,
      log,
    }))
      this.#tell('breakpoint', { reason: 'changed', breakpoint });
    this.#beginIfReady();
  }

  #beginIfReady(): void {
    if (this.debuggee === undefined || this.#state !== 'configured') return;
    const { replay } = this.debuggee;
    const first = this.#opening?.position ?? (this.#launch.stopOnEntry ? replay.entry : undefined);
    if (first === undefined || this.#launch.noDebug) return this.#run('forward');
    this.#move(async () => {
      replay.position = first;
      this.#stop({ reason: 'entry' });
    });
  }

  /** A move starts once its request has been answered. */
  #move(move: (signal: AbortSignal) => Promise<void>): void {
    void this.#whenFree(async () => {
      this.#work = { seq: 0, controller: new AbortController() };
      try {
        if (this.#state !== 'gone') await move(this.#work.controller.signal);
      } catch (error) {
        this.#tell('output', { category: 'important', output: `${sentenceOf(problemOf(error))}\n` });
        this.#tell('terminated');
      }
    });
  }

  #run(direction: Direction): void {
    const { replay } = this.#open;
    this.#move(async (signal) => {
      const active = this.#launch.noDebug ? [] : this.#breakpoints.active(direction === 'forward');
      const arrival = await replay.run(direction, active, signal);
      const isOver = arrival.kind === 'edge' && direction === 'forward';
      // Whoever has stopped somewhere may want to go back from the end, so it takes one more `continue` to leave.
      if (isOver && this.#state !== 'stopped') return this.#finish();
      this.#arrive(arrival, direction, 'recording');
    });
  }

  /** `finest` is the stride for the granularity `instruction`. */
  #step({ threadId, granularity }: Protocol.NextArguments, usual: Stride, finest: Stride): void {
    const { replay } = this.#open;
    const stream = this.#open.streamOf(threadId);
    const direction = usual === 'back' ? 'backward' : 'forward';
    this.#move(async (signal) => {
      const active = this.#breakpoints.active(direction === 'forward');
      const arrival = await replay.step(stream, granularity === 'instruction' ? finest : usual, active, signal);
      this.#arrive(arrival, direction, replay.threads.length > 1 ? 'thread' : 'recording');
    });
  }

  #arrive(arrival: Arrival<Known>, direction: Direction, extent: 'recording' | 'thread'): void {
    if (arrival.kind === 'hit') {
      const [{ breakpoint, text, failure }] = arrival.hits;
      const hitBreakpointIds = arrival.hits.flatMap((hit) => hit.breakpoint.id ?? []);
      const description = breakpoint.reason === 'data breakpoint' ? text : undefined;
      if (text !== undefined && failure === undefined)
        this.#tell('output', { category: 'console', output: `${text}\n` });
      return this.#stop({ reason: breakpoint.reason, text, description, hitBreakpointIds }, failure);
    }
    if (arrival.kind !== 'edge') return this.#stop({ reason: arrival.kind });
    if (direction === 'backward') return this.#stop({ reason: 'entry', description: `At the start of the ${extent}` });
    if (extent === 'recording') this.#showOutput(Infinity);
    this.#stop({ reason: 'step', description: `At the end of the ${extent}` });
    if (extent === 'recording') this.#state = 'at the end';
  }

  #showOutput(time: number): void {
    for (const body of this.#open.takeOutput(time)) this.#tell('output', body);
  }

  #stop(body: Protocol.StoppedEvent['body'], failure?: Hit['failure']): void {
    const debuggee = this.#open;
    debuggee.forgetStop();
    [this.#state, this.#failure] = ['stopped', failure];
    this.#showOutput(debuggee.replay.time);
    this.#tell('stopped', {
      ...body,
      threadId: debuggee.idOf(debuggee.replay.position!.stream),
      allThreadsStopped: true,
    });
  }

  #finish(): void {
    this.#showOutput(Infinity);
    this.#tell('exited', { exitCode: this.#open.replay.recording.trace.ending.exitCode ?? 1 });
    this.#tell('terminated');
  }
}
