// An iterator that gave nothing, because other code had already taken its items.
import { FIRST_STEP, Synthetic, type StepId } from '../../../trace/format.ts';
import { LONGEST_SEARCH, type Omission, type Surroundings } from './surroundings.ts';

/** Each takes a pass over the life of its iterator, so only the nearest are looked at. */
const MOST_EMPTY = 10;

/** One call of an iterator's `next`. */
interface Request {
  step: StepId;
  /** The step that has the iterator as its value. */
  source: StepId;
  iterator: number;
  isDone: boolean;
}

function requestAt(around: Surroundings, step: StepId): Request | undefined {
  const { stream } = around;
  const isImplicit = stream.siteOf(step) === Synthetic.Builtin;
  if (!isImplicit && !(around.at(step)?.site.kind === 'call' && around.targetOf(step).endsWith('.next')))
    return undefined;
  const source = isImplicit ? Math.abs(stream.controlOf(step)) : around.receiverOf(step);
  const result = source < FIRST_STEP ? undefined : around.valueOf(step);
  const iterator = result?.type === 'object' ? around.valueOf(source) : undefined;
  if (result?.type !== 'object' || iterator?.type !== 'object') return undefined;
  const done = stream.values.stateOf(result).entries.find(({ key }) => key.type === 'string' && key.text === 'done');
  return done?.value.type === 'primitive'
    ? { step, source, iterator: iterator.id, isDone: done.value.value === true }
    : undefined;
}

/** A loop, a spread or a built-in asks at once. Where code calls `next` itself, each call may be its first. */
const isFirst = (around: Surroundings, { step, source }: Request): boolean =>
  around.at(step) !== undefined || around.stream.endOf(source) === step;

function usedUp(around: Surroundings, empty: Request): Omission[] {
  const { stream } = around;
  const made = around.copiesBehind(around.at(empty.step) ? empty.source : stream.inputsOf(empty.source)[0]).at(-1) ?? 0;
  if (empty.step - made > LONGEST_SEARCH) return [];
  let [taker, finisher] = [0, 0];
  const visit = (step: StepId): void => {
    const earlier = requestAt(around, step);
    if (earlier?.iterator !== empty.iterator) return;
    if (earlier.isDone) finisher ||= stream.ownStep(step);
    else taker = stream.ownStep(step);
  };
  stream.forEachStep(visit, made, empty.step);
  const step = stream.ownStep(empty.step);
  // Code that calls `next` until it is done has to meet the end once, and a loop may ask again.
  const isOwnEnd = step === empty.step && (finisher === 0 || stream.siteOf(finisher) === stream.siteOf(step));
  if (taker === 0 || taker === step || isOwnEnd) return [];
  const located = around.shown(around.at(taker)!);

  const detail = `uses up the iterator, so ${around.quote(around.shown(around.at(step)!))} gets nothing (${around.placeOf(step, located)})`;
  return [{ kind: 'used-up', located, step: taker, detail }];
}

export function usedUpIterators(around: Surroundings): Omission[] {
  const requests = [...around.steps].flatMap((step) => requestAt(around, step) ?? []);
  const empty = requests.filter((each) => each.isDone && isFirst(around, each));
  return empty.slice(0, MOST_EMPTY).flatMap((each) => usedUp(around, each));
}
