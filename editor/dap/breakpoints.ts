// The breakpoints that a client has asked for. It may ask before there is a recording to set them in.
import type { DebugProtocol as Protocol } from '@vscode/debugprotocol';
import { withCondition, withHitCount, type Breakpoint } from '../../replay/breakpoints/breakpoint.ts';
import { failureBreakpoint, throwBreakpoint } from '../../replay/breakpoints/failures.ts';
import { lineBreakpoint, locationsIn } from '../../replay/breakpoints/lines.ts';
import { Expression } from '../../replay/evaluate.ts';
import type { Position } from '../../replay/position.ts';
import { once } from '../../support/once.ts';
import { refuse, WhysliceError } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Places } from './places.ts';
import { describeResult } from './variables.ts';

export const FILTERS: Protocol.ExceptionBreakpointsFilter[] = [
  { filter: 'failure', label: 'Failing tests and uncaught errors', default: true },
  { filter: 'throw', label: 'Every throw statement', default: false },
];

export type Known = Breakpoint & { id?: number; reason: 'breakpoint' | 'data breakpoint' | 'exception' };

interface Target {
  recording: Recording;
  places: Places;
  /** Gets the message of a logpoint. */
  log(text: string, position: Position): void;
}

interface Wanted<Given> {
  id: number;
  given: Given;
  set?: Known;
}

function withConditions(
  recording: Recording,
  breakpoint: Breakpoint,
  { condition, hitCondition }: { condition?: string; hitCondition?: string },
): Breakpoint {
  const conditional = condition?.trim() ? withCondition(recording, breakpoint, new Expression(condition)) : breakpoint;
  return hitCondition?.trim() ? withHitCount(conditional, hitCondition) : conditional;
}

function asLogpoint({ recording, log }: Target, breakpoint: Breakpoint, message: string): Breakpoint {
  const parts = message.split(/\{([^{}]+)\}/).map((part, i) => (i % 2 === 0 ? part : new Expression(part)));
  return {
    ...breakpoint,
    hitAt(stream, step) {
      const hit = breakpoint.hitAt(stream, step);
      const viewpoint = { recording, stream, step, now: step - 1 };
      const textOf = (part: string | Expression): string =>
        typeof part === 'string' ? part : describeResult(viewpoint, part);
      if (hit !== undefined) log(hit.text ?? parts.map(textOf).join(''), hit.position);
      return undefined;
    },
  };
}

/** A breakpoint that cannot be set is no error of the request, but is shown as such with the reason. */
function answerFor<Given>(wanted: Wanted<Given>, set: () => Partial<Protocol.Breakpoint>): Protocol.Breakpoint {
  try {
    return { id: wanted.id, verified: true, ...set() };
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    const { message, help } = error.problem;
    return { id: wanted.id, verified: false, reason: 'failed', message: help ? `${message}. ${help}` : message };
  }
}

export class Breakpoints {
  filters = FILTERS.flatMap((each) => (each.default ? each.filter : []));
  readonly #bySource = new Map<
    string | number,
    { source: Protocol.Source; all: Wanted<Protocol.SourceBreakpoint>[] }
  >();
  /** What a client may set data breakpoints on, by `dataId`. */
  readonly #watchable: Breakpoint[] = [];
  #data: Wanted<Protocol.DataBreakpoint>[] = [];
  #target: (Target & { ofFilter: Record<string, () => Breakpoint> }) | undefined;
  #lastId = 0;

  /** Gives those that were asked for before. */
  setIn(target: Target): Protocol.Breakpoint[] {
    const { recording } = target;
    const ofFilter = {
      failure: once(() => failureBreakpoint(recording)),
      throw: once(() => throwBreakpoint(recording)),
    };
    this.#target = { ...target, ofFilter };
    return [...this.#bySource.values()].flatMap(({ source, all }) => this.#setLines(source, all));
  }

  /** Logpoints speak only on the way forward. */
  active(isForward: boolean): Known[] {
    const lines = [...this.#bySource.values()].flatMap(({ all }) =>
      all.filter(({ given }) => isForward || !given.logMessage),
    );
    const filtered = FILTERS.filter(({ filter }) => this.filters.includes(filter));
    return [
      ...filtered.map(({ filter }): Known => ({ ...this.#target!.ofFilter[filter](), reason: 'exception' })),
      ...[...this.#data, ...lines].flatMap(({ set }) => set ?? []),
    ];
  }

  onLines({ source, breakpoints, lines = [] }: Protocol.SetBreakpointsArguments): Protocol.Breakpoint[] {
    const all = (breakpoints ?? lines.map((line) => ({ line }))).map((given) => ({ id: ++this.#lastId, given }));
    this.#bySource.set(source.sourceReference || source.path!, { source, all });
    if (this.#target !== undefined) return this.#setLines(source, all);
    return all.map(({ id }) => ({ id, verified: false, reason: 'pending', message: 'Nothing has been recorded yet' }));
  }

  #setLines(source: Protocol.Source, all: Wanted<Protocol.SourceBreakpoint>[]): Protocol.Breakpoint[] {
    const target = this.#target!;
    const { recording, places } = target;
    const file = places.fileOf(source);
    const locations = file ? locationsIn(recording, file.path) : [];
    const set = (wanted: Wanted<Protocol.SourceBreakpoint>): Partial<Protocol.Breakpoint> => {
      if (file === undefined) refuse('never-loaded', 'The recorded run did not trace this file');
      if (!source.sourceReference && !places.isAsOnDisk(file))
        refuse('changed-since', 'This file has changed since it was recorded', 'Restart to record it again.');
      const { line, column, logMessage } = wanted.given;
      const plain =
        lineBreakpoint(
          recording,
          locations,
          line + places.lineShift,
          column === undefined ? undefined : column + places.columnShift,
        ) ?? refuse('no-code', 'No code that runs is on this line or below it');
      const conditional = withConditions(recording, plain, wanted.given);
      wanted.set = {
        ...(logMessage ? asLogpoint(target, conditional, logMessage) : conditional),
        id: wanted.id,
        reason: 'breakpoint',
      };
      return { source: places.sourceOf(file), ...places.at(plain.location.line, plain.location.column) };
    };
    return all.map((wanted) => answerFor(wanted, () => set(wanted)));
  }

  /** Gives the `dataId` of something that can be watched. */
  offer(breakpoint: Breakpoint): string {
    return String(this.#watchable.push(breakpoint));
  }

  onData({ breakpoints }: Protocol.SetDataBreakpointsArguments): Protocol.Breakpoint[] {
    this.#data = breakpoints.map((given) => ({ id: ++this.#lastId, given }));
    const set = (wanted: Wanted<Protocol.DataBreakpoint>): Partial<Protocol.Breakpoint> => {
      const plain =
        this.#watchable[Number(wanted.given.dataId) - 1] ?? refuse('usage', 'It belongs to another recording');
      wanted.set = {
        ...withConditions(this.#target!.recording, plain, wanted.given),
        id: wanted.id,
        reason: 'data breakpoint',
      };
      return {};
    };
    return this.#data.map((wanted) => answerFor(wanted, () => set(wanted)));
  }
}
