// The branches and values in which aligned executions differ, of those that a wrong value depends on.
import type { StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import type { Moment } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import type { Finding } from '../criteria/criterion.ts';
import { describeOutcome, outcomeOf } from '../explain/describe.ts';
import type { SliceLine } from '../result.ts';
import type { Execution } from './execution.ts';
import { inputsBehind, reachingSteps } from './noise.ts';
import type { StepMap } from './step-map.ts';
import type { MatchedVersions } from './versions.ts';

export interface Difference extends SliceLine {
  kind: 'branch' | 'value';
  expression: string;
  /** A branch's outcome with its operands, or a preview of the value. */
  bad: string;
  good: string;
  /** The text of the line. */
  text: string;
  /** Nothing at the top level. */
  function?: string;
  /** How far it is from the wrong value. Steps that only pass that value on do not count. */
  distance: number;
  /**
   * Set if it reaches the wrong value only through decisions that came out the same: the index of the difference
   * that it follows from, which is its own if there is no earlier one.
   */
  follows?: number;
  /** Set for a parameter whose value comes from no earlier difference. */
  isInput?: true;
  /** Only against an earlier commit: set if its line has changed since. Where the code is new, `good` says so. */
  isChanged?: true;
}

const MAKES_VALUE = /^(write|parameter|element|return|throw|yield|value|argument|watch)$/;
const WIDTH = 80;
const NOT_THERE = '(this code is new)';
/**
 * To preview an object takes its whole history, which grows with a loop that fills it. So a site may replay this many
 * records, and more for each of its steps. A step that finds those used up is not compared.
 */
const REPLAYS = { first: 1_000_000, perStep: 200 };

function shown({ stream }: Execution, step: StepId): string | undefined {
  const value = stream.values.valueOf(step);
  return value && preview(stream.values, value, WIDTH);
}

/**
 * In the order of the failing run. Each site counts once, and a value does not count again where it is only passed on.
 * `distances` are by site.
 */
export function differencesOf(
  { bad, good, changeAt }: Pick<MatchedVersions, 'bad' | 'good'> & Partial<MatchedVersions>,
  partners: StepMap,
  closure: Closure,
  { roots }: Finding,
  distances: Map<number, number>,
): (Difference & { moment: Moment })[] {
  const found: ReturnType<typeof differencesOf> = [];
  const [sites, pairs] = [new Set<number>(), new Set<string>()];
  function partnerOf(step: StepId): StepId | undefined {
    const partner = partners.get(step);
    return partner && bad.keyOf(step) === good.keyOf(partner) ? partner : undefined;
  }
  const reaches = reachingSteps(closure, roots, (step) => {
    const [located, partner] = [bad.at(step), partnerOf(step)];
    if (partner === undefined || located.site.kind !== 'predicate') return false;
    const outcome = outcomeOf(located, bad.stream, step);
    return outcome !== undefined && outcome === outcomeOf(good.at(partner), good.stream, partner);
  });
  const allowances = new Map<number, number>();
  const replayed = (): number =>
    bad.stream.values.replayed + (bad.stream === good.stream ? 0 : good.stream.values.replayed);
  function add(step: StepId): void {
    const [located, partner] = [bad.at(step), partnerOf(step)];
    if (located === undefined || sites.has(located.id) || located.site.isMadeUp) return;
    // New code differs where it is entered, and what it calls has nothing to be compared with.
    const isNew = changeAt?.(located) === 'added' && partners.get(bad.parents.get(step) ?? 0) !== undefined;
    if (partner === undefined && !isNew) return;
    const { site, file } = located;
    const isBranch = site.kind === 'predicate';
    if (!isBranch && !MAKES_VALUE.test(site.kind)) return;
    const allowance = (allowances.get(located.id) ?? REPLAYS.first) + REPLAYS.perStep;
    if (allowance < 0) return void allowances.set(located.id, allowance);
    const before = replayed();
    const sides: [Execution, StepId | undefined][] = [
      [bad, step],
      [good, partner],
    ];
    const [ours, theirs] = sides.map(([side, at]) =>
      at === undefined ? NOT_THERE : isBranch ? outcomeOf(side.at(at), side.stream, at) : shown(side, at),
    );
    allowances.set(located.id, allowance - (replayed() - before));
    if (ours === undefined || theirs === undefined || ours === theirs) return;
    const pair = `${ours}\n${theirs}`;
    if (!isBranch && pairs.has(pair)) return;
    sites.add(located.id);
    if (!isBranch) pairs.add(pair);
    const texts = isBranch
      ? sides.map(([side, at]) => (at === undefined ? NOT_THERE : describeOutcome(side.at(at), side.stream, at)!))
      : [String(ours), String(theirs)];
    found.push({
      kind: isBranch ? 'branch' : 'value',
      file: file.path,
      line: site.lines[0],
      expression: file.quote(site.target ?? site.operand ?? site.span),
      bad: texts[0],
      good: texts[1],
      text: file.lines.textOf(site.lines[0]),
      function: file.functionOf(site),
      distance: distances.get(located.id) ?? 0,
      ...(changeAt?.(located) && { isChanged: true }),
      moment: { stream: bad.stream, step },
    });
  }
  // A function may run for the wrong value and for something else, and is then listed for the former.
  closure.forEachStep((step) => reaches(step) && add(step));
  closure.forEachStep((step) => reaches(step) || add(step));
  found.sort((a, b) => a.moment.step - b.moment.step);

  const indexes = new Map(found.map(({ moment }, index) => [moment.step, index]));
  const inputs = inputsBehind(closure, new Set(indexes.keys()));
  return found.map((each) => {
    const [{ step }, input] = [each.moment, inputs.get(each.moment.step)!];
    return {
      ...each,
      ...(!reaches(step) && { follows: indexes.get(input) }),
      ...(input === step && bad.at(step).site.kind === 'parameter' && { isInput: true }),
    };
  });
}
