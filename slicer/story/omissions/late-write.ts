// A write that came after the read which needed it: from work that was under way by then, or to what was still unset.
import { groupBy } from '../../../support/maps.ts';
import type { StepId } from '../../../trace/format.ts';
import { framesOf } from '../../../trace/frames.ts';
import { DEFERS } from '../../../trace/frames/calls.ts';
import { isDeletion } from '../../../trace/sites.ts';
import { forEachStepAt } from '../../../trace/steps-by-site.ts';
import type { Located } from '../../../trace/trace.ts';
import { keyOf, mutatorOf, NAME, placeWritten, readsIn, type Place, type Read } from './accesses.ts';
import { pendingWrites } from './pending.ts';
import { asRun, isAsync, isUndefined, textOf } from './steps.ts';
import { LONGEST_SEARCH, type Omission, type Surroundings } from './surroundings.ts';
import { describeRead, isSameTest, startOfOtherWork } from './work.ts';

/** Of the writes that follow a read of their place, so many are looked at. */
const MOST_WRITES = 200;

const holderOf = (place: Place): string | number => ('name' in place ? place.name : place.object);

function overlaps({ place, value }: Read, written: Place): boolean {
  if ('name' in place || 'name' in written || place.key === undefined) return true;
  // What is pushed fills an index that was empty.
  return written.key === undefined ? !/^\d+$/.test(place.key) || isUndefined(value) : written.key === place.key;
}

const isInSameFunction = (one: Located | undefined, other: Located): boolean =>
  one?.file === other.file && one.site.owner === other.site.owner;

/** A read of an object passes, as its place is exact already. */
function isSameVariable(around: Surroundings, { namedAt }: Read, write: StepId): boolean {
  if (namedAt === undefined) return true;
  const [{ stream }, writer] = [around, around.at(write)!];
  // Indexing frames costs a pass over the run, which the text can often spare.
  const isDeclaration = /^(?:const|let)\b/.test(textOf(writer, writer.site.statement));
  if (writer.file !== around.at(namedAt)!.file || isDeclaration) return false;
  return framesOf(around.recording).sharesVariable({ stream, step: namedAt }, write, writer.id);
}

/** Whether a write is made from a read, or under a test of it, as when a cache is filled after a miss. */
function followsFrom(around: Surroundings, write: StepId, read: Read): boolean {
  const { stream } = around;
  const causes = new Set([write]);
  for (const step of causes)
    for (const origin of [stream.controlOf(step), ...stream.inputsOf(step)])
      if (Math.abs(origin) >= read.step) causes.add(Math.abs(origin));
  const testsIt = (step: StepId): boolean => {
    const located = around.at(step);
    return (
      located?.site.kind === 'predicate' &&
      located.site.inputs.flat().some((span) => around.quote(located, span) === read.text)
    );
  };
  return causes.has(read.step) || [...causes].some(testsIt);
}

/** A listener may wait for what is meant to come later, as a shutdown is. A guard on its flag has not come too early. */
function isFlagOfEvent(around: Surroundings, read: Read, start: StepId, write: StepId): boolean {
  const writer = around.ownerOf(around.at(write)!);
  const isUnderWay = DEFERS.test(around.targetOf(start)) || (writer !== undefined && isAsync(writer));
  return !isUnderWay && !around.flow.has(read.step) && read.value?.type !== 'object';
}

function lateWrite(around: Surroundings, read: Read, write: StepId): Omission | undefined {
  const located = around.shown(around.at(write)!);
  const value = located.site.kind === 'write' && !isDeletion(located.site) ? around.valueOf(write) : undefined;
  if (value !== undefined && keyOf(value) === keyOf(read.value)) return undefined;
  if (!isSameTest(around, read.step, write)) return undefined;
  const start = startOfOtherWork(around, read.step, write);
  const isFirst = read.isUnset && value !== undefined && !isUndefined(value);
  if (start === 0 && (!isFirst || followsFrom(around, write, read))) return undefined;
  if (start !== 0 && isFlagOfEvent(around, read, start, write)) return undefined;
  const what = value === undefined ? 'ran' : `wrote ${around.preview(value)}`;
  const started = start === 0 ? '' : `; started at ${around.placeOf(start, located)}`;
  return {
    kind: 'late-write',
    located,
    step: write,
    detail: `${what} only after ${describeRead(around, read, located)}${started}`,
  };
}

export function lateWrites(around: Surroundings): Omission[] {
  const { recording, stream } = around;
  // Judging a write takes the frames of the whole run, which in a long one would cost several times the slice.
  if (stream.words.length > LONGEST_SEARCH) return [];
  const reads = readsIn(around).filter(({ step }) => around.at(stream.ownStep(step)) !== undefined);
  const inOrder = reads.toSorted((a, b) => a.step - b.step);
  /** The reads of each place that no write has followed yet. Only the first write can be the one that a read needed. */
  const open = groupBy(inOrder, ({ place }) => holderOf(place));
  const mayWrite = recording.trace.sites.map((each) => {
    const located = each && asRun(each);
    if (located?.site.kind !== 'write') return located !== undefined && mutatorOf(located) !== undefined;
    const target = textOf(located, located.site.target);
    return !NAME.test(target) || open.has(target);
  });
  const found = new Map<Read, Omission | undefined>();
  let left = MOST_WRITES;
  const visit = (step: StepId): void => {
    const place = left > 0 ? placeWritten(around, step) : undefined;
    const waiting = place && open.get(holderOf(place));
    if (!waiting || (waiting.at(0)?.step ?? step) >= step) return;
    // What the wrong value has come through was in time for it.
    const isUsed = around.steps.has(step);
    const earlier = waiting.filter((read) => read.step < step && overlaps(read, place));
    if (earlier.length > 0 && !isUsed) left--;
    for (const read of earlier) {
      const isOwn = isUsed || (!read.isUnset && isInSameFunction(around.at(read.step), around.at(step)!));
      if (!isOwn && !isSameVariable(around, read, step)) continue;
      waiting.splice(waiting.indexOf(read), 1);
      if (!isOwn) found.set(read, lateWrite(around, read, step));
    }
  };
  const writers = mayWrite.flatMap((may, id) => (may ? id : []));
  forEachStepAt(recording, stream, writers, visit, inOrder.at(0)?.step ?? Infinity);
  const unanswered = reads.filter((read) => found.get(read) === undefined);
  return [...reads.flatMap((read) => found.get(read) ?? []), ...pendingWrites(around, unanswered)];
}
