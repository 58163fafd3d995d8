// Answers the questions of the VS Code extension, for one project.
import path from 'node:path';
import { conditionsOn, type Condition } from '../../commands/conditions.ts';
import type { Conversation, Subject } from '../../commands/conversation.ts';
import type { Told } from '../../commands/memory.ts';
import { panelGraph } from '../../commands/panel-graph.ts';
import type { SliceOptions } from '../../commands/slice-options.ts';
import { testAt } from '../../commands/test-at.ts';
import type { Location, Slice, SuiteOptions } from '../../index.ts';
import { positionOf } from '../../replay/breakpoints/failures.ts';
import { lineBreakpoint, locationsIn } from '../../replay/breakpoints/lines.ts';
import type { Position } from '../../replay/position.ts';
import { Stops } from '../../replay/stops.ts';
import { focused } from '../../runners/recordings.ts';
import { realIfThere } from '../../support/paths.ts';
import { refuse, WhysliceError, type Problem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import { followMaps } from '../../trace/source-maps/follow.ts';
import type { Moment } from '../../trace/trace.ts';
import { verbOf } from '../../viz/switch.ts';
import type { Adapter, Opening } from '../dap/adapter.ts';
import type { Debuggee } from '../dap/debuggee.ts';
import { endOfStatement, whyAtStop } from '../dap/questions.ts';
import type { Line, Methods, Params, ShownFailure, ShownSlice, Stop } from '../messages.ts';
import { caveatsOf, lineFrom, shownSlice, shownSuspects } from './shown.ts';

/** What comes with each question. */
export interface Asking {
  options: Pick<SuiteOptions, 'signal' | 'onProgress' | 'onOutput'>;
  onPartial(answer: unknown): void;
}

type Answering = { [M in keyof Methods]: (params: Params<M>, asking: Asking) => Promise<ReturnType<Methods[M]>> };

/** Each holds on to its recording, which may be large. */
const MOST_SLICES = 20;

export class Answers implements Answering {
  /** By the id of their session. */
  readonly adapters = new Map<string, Adapter>();
  readonly openings = new Map<string, Opening>();
  readonly #conversation: Conversation;
  readonly #cwd: string;
  readonly #slices = new Map<number, { slice: Slice; told: Told }>();
  #lastId = 0;
  /** The test that the first story is about, which later questions keep to. */
  #test: string | undefined;

  constructor(conversation: Conversation, cwd: string) {
    [this.#conversation, this.#cwd] = [conversation, cwd];
  }

  #show(slice: Slice): ShownSlice {
    // Without a criterion, a warning says why there is none.
    if (slice.criteria.length === 0) throw new WhysliceError(slice.warnings[0] as Problem);
    const told = this.#conversation.told!;
    this.#slices.set(++this.#lastId, { slice, told });
    this.#slices.delete(this.#lastId - MOST_SLICES);
    return shownSlice(this.#lastId, slice, told.slicing, this.#cwd);
  }

  #kept(id: number): { slice: Slice; told: Told } {
    return this.#slices.get(id) ?? refuse('no-recording', 'That answer is no longer kept', 'Ask the question again.');
  }

  #debuggeeAt({ session }: Stop): Debuggee {
    return this.adapters.get(session)?.debuggee ?? refuse('no-recording', 'That debugging session has ended');
  }

  #nameIn(root: string, file: string): string {
    return nameFrom(root, realIfThere(path.resolve(this.#cwd, file)));
  }

  /**
   * Nothing if the open recording may answer. In a project with no tests, the file that is asked about is the program,
   * unless the last one has loaded it.
   */
  #subjectFor(file: string): Subject {
    const { open, latest } = this.#conversation;
    const isLoaded = open?.recording.fileNamed(this.#nameIn(open.root, file)) !== undefined;
    const isOtherProgram = latest === undefined || (latest.program !== undefined && !isLoaded);
    if (isOtherProgram && this.#conversation.testCommandIn() === undefined) return { program: file };
    // The lines that the user points at are those of today's text.
    return open?.changes.length ? latest! : {};
  }

  /** What the test never came to is asked of all the tests. */
  async #slice(file: string, options: SliceOptions): Promise<ShownSlice> {
    const asked = { ...this.#subjectFor(file), ...options };
    try {
      return this.#show(await this.#conversation.slice({ ...asked, test: this.#test }));
    } catch (error) {
      const isElsewhere = error instanceof WhysliceError && /^(never-loaded|no-such-test)$/.test(error.problem.code);
      if (this.#test === undefined || !isElsewhere) throw error;
      this.#test = undefined;
      return this.#show(await this.#conversation.slice(asked));
    }
  }

  async failure({ file, line, test: name }: Params<'failure'>, { options, onPartial }: Asking): Promise<ShownFailure> {
    const conversation = this.#conversation;
    const test = line === undefined ? name : testAt(this.#cwd, file!, line, name);
    const command = conversation.testCommandIn();
    // A file of node:test, tap or tape runs by itself.
    const subject = command === undefined && file !== undefined ? { program: file } : { command };
    let slice: ShownSlice | undefined;
    let told: string | undefined;
    this.#test = undefined;
    const answerOf = async (location: Location): Promise<ShownFailure> => {
      const story = slice === undefined && conversation.open && (await conversation.slice({ last: true, ...options }));
      if (story && story.criteria.length > 0) {
        slice = this.#show(story);
        told = story.criteria[story.told ?? 0].test;
        this.#test = conversation.open!.recording.details.only ? told : undefined;
      }
      return { slice, test, suspects: shownSuspects(location, told), caveats: caveatsOf(location.warnings) };
    };
    const onPreliminary = async (location: Location): Promise<void> => onPartial(await answerOf(location));
    return answerOf(await conversation.locate({ ...subject, cwd: this.#cwd, test, ...options, onPreliminary }));
  }

  async value({ file, line, expression, stop }: Params<'value'>, { options }: Asking): Promise<ShownSlice> {
    if (stop === undefined)
      return this.#slice(file, { at: { file: path.resolve(this.#cwd, file), line, expression }, ...options });
    const debuggee = this.#debuggeeAt(stop);
    const upTo = endOfStatement(debuggee, debuggee.viewpointOf(stop.frameId));
    const start = { kind: 'line', file: this.#nameIn(debuggee.last.root, file), line, expression, upTo } as const;
    return this.#show(
      await this.#conversation.sliceIn(debuggee.last, { kind: 'plain', starts: [start] }, options.signal),
    );
  }

  async variable({ expression, stop }: Params<'variable'>, { options: { signal } }: Asking): Promise<ShownSlice> {
    return this.#show(
      await whyAtStop(this.#conversation, this.#debuggeeAt(stop), { expression, frameId: stop.frameId, signal }),
    );
  }

  whyNot({ file, line }: Line, { options }: Asking): Promise<ShownSlice> {
    return this.#slice(file, { whyNot: `${path.resolve(this.#cwd, file)}:${line}`, ...options });
  }

  async goOn({ slice, entry }: Params<'goOn'>, { options: { signal } }: Asking): Promise<ShownSlice> {
    this.#conversation.told = this.#kept(slice).told;
    return this.#show(await this.#conversation.why({ entry, signal }));
  }

  async graph({ slice: id, opened }: Params<'graph'>): Promise<ReturnType<Methods['graph']>> {
    const { slice, told } = this.#kept(id);
    const graph = await panelGraph(slice, told, opened);
    return { ...graph, lines: graph.lines.map((line) => lineFrom(this.#cwd, told.slicing, line)) };
  }

  async conditions({ file, line, stop }: Params<'conditions'>, { options }: Asking): Promise<Condition[]> {
    const conversation = this.#conversation;
    const debuggee = stop && this.#debuggeeAt(stop);
    const upTo: Moment | undefined = debuggee && endOfStatement(debuggee, debuggee.viewpointOf(stop.frameId));
    const isCurrent = conversation.open?.changes.length === 0;
    const last =
      debuggee?.last ??
      (isCurrent
        ? conversation.open!
        : await conversation.record({ ...this.#subjectFor(file), test: this.#test, ...options }));
    const test = last.recording.tests.some(({ name }) => name === this.#test) ? this.#test : undefined;
    const found = conditionsOn(
      await followMaps(focused(last.recording, test), []),
      this.#nameIn(last.root, file),
      line,
      upTo,
    );
    return found.length > 0
      ? found
      : refuse('no-such-predicate', `No condition on line ${line} was evaluated in the recorded run`);
  }

  async force({ force, test, file }: Params<'force'>, { options }: Asking): Promise<ReturnType<Methods['force']>> {
    const answer = await this.#conversation.switch({ ...this.#subjectFor(file), force, test, ...options });
    const results = answer.forced?.results ?? [];
    const shown =
      results.find(({ before, after }) => before !== after) ??
      results.find(({ after }) => after !== 'passed') ??
      results.at(0);
    if (shown === undefined) throw new WhysliceError(answer.warnings[0] as Problem);
    const { test: name, before, after, message = '' } = shown;
    const who = name === undefined ? 'The program' : results.length === 1 ? 'The test' : `"${name}"`;
    const verdict = `${who} ${before === after ? 'still ' : ''}${verbOf(name, after)}`;
    return { verdict, message: message.split('\n', 1)[0], details: await answer.render('text') };
  }

  /** At a line, it stops at the last execution before the criterion, or else at the first. */
  #positionIn({ slicing, story }: Told, told: number, { entry, line }: Params<'replay'>): Position {
    const { recording, findings } = slicing;
    const end = positionOf(recording, findings[told]);
    if (entry !== undefined) {
      const { stream: index, step } = story.moments[entry - 1];
      const stream = recording.trace.streams[index];
      const isFault = entry === 1 && end.fault !== undefined;
      return isFault || step === 0 ? end : { stream, step: Stops.of(recording, stream).startOf(stream.ownStep(step)) };
    }
    if (line === undefined) return end;
    const breakpoint = lineBreakpoint(
      recording,
      locationsIn(recording, this.#nameIn(recording.cwd, line.file)),
      line.line,
    );
    for (const stream of [end.stream, ...recording.streams]) {
      const steps = Array.from(breakpoint?.offsetsIn(stream) ?? []);
      if (steps.length > 0)
        return { stream, step: steps.findLast((step) => stream !== end.stream || step <= end.step) ?? steps[0] };
    }
    return refuse('never-ran', `Line ${line.line} did not run in the recorded tests`);
  }

  async replay(params: Params<'replay'>): Promise<null> {
    const { slice, told } = this.#kept(params.slice);
    this.openings.set(params.session, { last: told.last, position: this.#positionIn(told, slice.told ?? 0, params) });
    return null;
  }

  async forget(): Promise<null> {
    this.#test = undefined;
    return null;
  }
}
