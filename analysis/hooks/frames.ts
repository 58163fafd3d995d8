// The probes for the start, the suspensions and the end of a function or a file.
import { is } from '../intrinsics.ts';
import type { FunctionEvent, SuspensionEvent } from './api.ts';
import { Exit } from './format.ts';
import { on } from './hooks.ts';
import { definitionOf, siteAt, type Site } from './sites.ts';
import { latestMethods, pass } from './values.ts';

export class Frame implements FunctionEvent {
  readonly site: Site;
  readonly callee: unknown;
  readonly receiver: unknown;
  readonly args: ArrayLike<unknown>;
  result: unknown = undefined;
  threw = false;
  error: unknown = undefined;
  again = false;
  /** The site at which it is waiting, if it is. */
  #waiting: number | undefined;

  constructor(site: Site, callee: unknown, receiver: unknown, args: ArrayLike<unknown>) {
    this.site = site;
    this.callee = callee;
    this.receiver = receiver;
    this.args = args;
  }

  static suspend(this: void, id: number, frame: Frame, value?: unknown): unknown {
    const event: SuspensionEvent = { site: siteAt(id), frame, value };
    frame.#waiting = id;
    on.suspend?.(event);
    return event.value;
  }

  /** An error resumes a function too, so this also stands wherever one can arrive. */
  static resume(this: void, frame: Frame, value?: unknown): unknown {
    if (frame.#waiting === undefined) return value;
    const event: SuspensionEvent = { site: siteAt(frame.#waiting), frame, value };
    frame.#waiting = undefined;
    on.resume?.(event);
    return event.value;
  }
}

export const { suspend, resume } = Frame;

/** What the program has called last. */
export const calling = { callee: undefined as unknown };

/** A method has no name for itself, as other functions are given. */
function methodAt(site: Site): unknown {
  const { callee } = calling;
  const { isNew, holder } = site.details;
  const own = isNew ? siteAt(site.script.source.firstSite + holder!) : site;
  return definitionOf(callee) === own ? callee : latestMethods.get(own);
}

export function enter(id: number, callee: unknown, receiver: unknown, args: ArrayLike<unknown>): Frame {
  const site = siteAt(id);
  const frame = new Frame(site, callee ?? methodAt(site), receiver, args);
  on.functionEnter?.(frame);
  return frame;
}

export function start(id: number): Frame {
  const frame = new Frame(siteAt(id), undefined, undefined, []);
  on.scriptEnter?.(frame);
  return frame;
}

export function give(id: number, frame: Frame, value?: unknown): unknown {
  return (frame.result = pass('return', id, value));
}

export function fail(frame: Frame, error: unknown): unknown {
  frame.threw = true;
  frame.result = undefined;
  return (frame.error = error);
}

function leave(frame: Frame, hook: ((event: Frame) => void) | undefined): number {
  resume(frame);
  const { result, threw, error } = frame;
  hook?.(frame);
  if (frame.threw && !(threw && is(error, frame.error))) throw frame.error;
  if (frame.threw) return Exit.Proceed;
  return frame.again ? Exit.Again : threw || !is(result, frame.result) ? Exit.Changed : Exit.Proceed;
}

/** The site is there for `definitionOf` to find in the function's text. */
export const exit = (_: number, frame: Frame): number => leave(frame, on.functionExit);
export const finish = (frame: Frame): number => leave(frame, on.scriptExit);
