// What the running test has done to the DOM. No step stands for a node that was never rendered, or for an update that
// never came. So a read that may suffer from either depends on an empty step, and a failure says what that stands for.
import type { Origin, StepId } from '../../trace/format.ts';
import type { Absence } from '../../trace/test-notes.ts';
import { append, max, tail } from '../intrinsics.ts';
import { derive, joinAll, wordsLogged } from '../record/steps.ts';

/** What a read is about: what nodes hold, or how many there are. */
type Aspect = 'text' | 'node';

/** Only so many of a test's interactions, and of the events of each, are kept. */
const MOST_KEPT = 16;

/** A call that sends events, such as `fireEvent.click` or `user.type`. */
export class Interaction {
  readonly start = wordsLogged();
  /** The call, with how its element was found. */
  readonly cause: Origin;
  /** The same, with what was typed or otherwise given. */
  readonly input: Origin;
  /** The steps of each of its events. */
  dispatches: [from: StepId, to: StepId][] = [];
  end: StepId = 0;
  hasChangedDom = false;
  /** These stand for an update that it should have brought. */
  readonly missed = { text: 0, node: 0 };

  constructor(cause: Origin, input: Origin) {
    this.cause = cause;
    this.input = input;
  }

  noteDispatch(from: StepId): void {
    append(this.dispatches, [from, wordsLogged()]);
    this.dispatches = tail(this.dispatches, max(this.dispatches.length - MOST_KEPT, 0));
  }
}

let start: StepId = 0;
let interactions: Interaction[] = [];
let unrendered = { text: 0, node: 0 };

export function beginHistory(): void {
  start = wordsLogged();
  interactions = [];
  unrendered = { text: 0, node: 0 };
}

export const isOfThisTest = (step: StepId): boolean => step >= start;

export const latestInteraction = (): Interaction | undefined =>
  interactions.length > 0 ? interactions[interactions.length - 1] : undefined;

export function addInteraction(interaction: Interaction): void {
  append(interactions, interaction);
  interactions = tail(interactions, max(interactions.length - MOST_KEPT, 0));
}

export function noteChange(): void {
  const latest = latestInteraction();
  if (latest !== undefined) latest.hasChangedDom = true;
}

/** Stands for the decisions that have kept some text, or some node, from being rendered. */
export const neverRendered = (what: Aspect): Origin => (unrendered[what] ||= derive(0, 0));

/**
 * Stands for the interactions that have left alone what was last written at step `written`. Where an earlier one did
 * change it, those that changed something else are taken to be about that.
 */
export function neverUpdated(what: Aspect, written: StepId): Origin {
  const origins: Origin[] = [];
  for (let i = 0; i < interactions.length; i++) {
    const each = interactions[i];
    // One that is still running may yet bring the update, and its own handlers read what was there before.
    if (each.end !== 0 && each.start > written && (interactions[0].start > written || !each.hasChangedDom))
      append(origins, (each.missed[what] ||= derive(0, 0)));
  }
  return joinAll(origins);
}

function addAbsences(found: Absence[], what: Aspect): void {
  const now = wordsLogged();
  if (unrendered[what] !== 0) append(found, { step: unrendered[what], during: [start, now] });
  for (let i = 0; i < interactions.length; i++) {
    const { missed, dispatches, start: from, end } = interactions[i];
    const step = missed[what];
    if (step === 0) continue;
    append(found, { step, during: [from, now] });
    if (dispatches.length === 0) append(found, { step, during: [from, end || now], isHandling: true });
    for (let j = 0; j < dispatches.length; j++) append(found, { step, during: dispatches[j], isHandling: true });
  }
}

/** A search for one element may go through a list of them, so missing nodes count only if the failure may be about their number. */
export function absences(mayCount: boolean): Absence[] | undefined {
  const found: Absence[] = [];
  addAbsences(found, 'text');
  if (mayCount) addAbsences(found, 'node');
  return found.length > 0 ? found : undefined;
}
