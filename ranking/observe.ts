// What a suspect worked with in a failing test, and at the matching step of a passing one.
import { closuresOf } from '../slicer/closure/sweep.ts';
import { findFailure } from '../slicer/criteria/failures.ts';
import { forEachStepOf, type Instance } from '../slicer/criteria/instances.ts';
import { sidesOfTests } from '../slicer/difference/compare.ts';
import type { StepMap } from '../slicer/difference/step-map.ts';
import { outcomeOf } from '../slicer/explain/describe.ts';
import { byTelling } from '../slicer/explain/lines.ts';
import { detailOf } from '../slicer/story/story.ts';
import type { Statement, Statements } from '../spectrum/statements.ts';
import { getOrInsert } from '../support/maps.ts';
import type { Span } from '../trace/format.ts';
import type { Recording } from '../trace/recording.ts';
import { contains, isSameSpan } from '../trace/spans.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Located } from '../trace/trace.ts';
import type { Cited, Observation, Suspect } from './result.ts';

type Step = Omit<Instance, 'number'>;

const spanOf = ({ file: { lines } }: Statement, { line, column, endLine, endColumn }: Cited): Span => [
  lines.startOf(line) + column - 1,
  lines.startOf(endLine) + endColumn - 1,
];

/** The site that says best what a statement did. In a literal of many lines, that is the cited property. */
function tellingSite(steps: Step[], statement: Statement, cited: Span | undefined): Located {
  const lasts = new Map(steps.map((each) => [each.located, each]));
  const sites = [...lasts.values()].map(({ located, stream, step }) => ({ located, stream, last: step, count: 1 }));
  const around = sites.filter(({ located }) => cited && contains(located.site.span, cited));
  const element = around.find(({ located }) => located.site.kind === 'element' && statement.endLine > statement.line);
  return (element ?? (around.length > 0 ? around : sites).sort(byTelling)[0]).located;
}

export class Observer {
  readonly #recording: Recording;
  readonly #statements: Statements;
  readonly #isTestCode: (file: string) => boolean;
  readonly #slices = new Map<Test, (step: Step) => boolean>();
  readonly #alignments = new Map<Test, Map<Test, StepMap>>();

  constructor(recording: Recording, statements: Statements, isTestCode: (file: string) => boolean) {
    this.#recording = recording;
    this.#statements = statements;
    this.#isTestCode = isTestCode;
  }

  /** Those up to the test's first failure. */
  #stepsOf(test: Test, statement: Statement): Step[] {
    const isOwn = this.#recording.trace.sites.map((located) => {
      const { file, site } = located?.asRun ?? located ?? {};
      return file && !located!.site.isMadeUp && this.#statements.around(file.path, site!.span) === statement;
    });
    const own = this.#recording.streamNamed(test.stream);
    const end = (test.key === '' ? undefined : test.early.spans.at(-1)?.[1]) ?? Infinity;
    const steps: Step[] = [];
    forEachStepOf(this.#recording, test, (each) => {
      if (isOwn[each.located.id] && (each.stream !== own || each.step < end)) steps.push(each);
    });
    return steps;
  }

  #sliceOf(test: Test): (step: Step) => boolean {
    return getOrInsert(this.#slices, test, () => {
      const closures = closuresOf(this.#recording, 'relevant', [findFailure(this.#recording, test) ?? []].flat());
      return ({ stream, step }) => closures.some((each) => each.stream === stream && each.needs.at(step) !== 0);
    });
  }

  #partnersOf(failing: Test, passing: Test): StepMap {
    const known = getOrInsert(this.#alignments, failing, () => new Map<Test, StepMap>());
    return getOrInsert(known, passing, () => {
      const { bad, good, anchors } = sidesOfTests(this.#recording, failing, passing, this.#isTestCode);
      return bad.alignWith(good, anchors);
    });
  }

  #observation({ name }: Test, chosen: Step, steps: Step[], threw = false): Observation | 'not-kept' | undefined {
    const { stream, step, located, countedIn } = chosen;
    const { site, file } = located;
    const hasValue = !threw && site.kind !== 'call' && site.kind !== 'jump';
    if (hasValue && stream.values.valueOf(step) === undefined) return 'not-kept';
    const detail = detailOf(this.#recording, chosen);
    if (detail === '') return undefined;
    const isOneOfSeveral =
      site.kind === 'write' && steps.some((each) => each.located.site.kind === 'write' && each.located !== located);
    const named = isOneOfSeveral && site.target ? file.quote(site.target) : undefined;
    const target = named && !detail.startsWith(`${named} is `) ? `${named}${detail.startsWith('→') ? '' : ':'} ` : '';
    // What a test shares with others is counted apart from its own work.
    const all = steps.filter((each) => each.located === located && each.countedIn.region === countedIn.region);
    return { test: name, detail: target + detail, occurrence: all.indexOf(chosen) + 1, occurrences: all.length };
  }

  /**
   * Of a statement that ran several times, it takes the last execution that the failure depends on, with the cited
   * outcome. Where the passing test has no step that matches that one, it takes the last there too.
   */
  observe(
    statement: Statement,
    cited: Cited | undefined,
    failing: Test,
    passing: Test | undefined,
  ): { values?: Suspect['values']; isPastBudget: boolean } {
    const steps = this.#stepsOf(failing, statement);
    if (steps.length === 0) return { isPastBudget: false };
    const span = cited && spanOf(statement, cited);
    // A statement that an error has cut short has no result, and one from an earlier execution would mislead.
    const [last, finding] = [steps.at(-1)!, findFailure(this.#recording, failing)];
    const threw = finding?.kind === 'error' && (last.located.site.kind === 'call' || finding.steps.includes(last.step));
    const site = threw ? last.located : tellingSite(steps, statement, span);
    const isAtSite = ({ located }: Step): boolean => located === site;
    const own = steps.filter(isAtSite);

    const asCited: Step[] = [];
    let outcome: boolean | undefined;
    for (const each of cited?.outcome === undefined ? [] : steps) {
      const { located, stream, step } = each;
      if (located.site.kind === 'predicate' && isSameSpan(located.site.span, span!))
        outcome = outcomeOf(located, stream, step);
      if (!isAtSite(each)) continue;
      if (outcome === cited!.outcome) asCited.push(each);
      outcome = undefined;
    }
    const eligible = threw ? [last] : asCited.length > 0 ? asCited : own;
    const chosen = (eligible.length > 1 && eligible.findLast(this.#sliceOf(failing))) || eligible.at(-1)!;
    const bad = this.#observation(failing, chosen, steps, threw);
    if (typeof bad !== 'object') return { isPastBudget: bad === 'not-kept' };

    const others = passing ? this.#stepsOf(passing, statement) : [];
    const theirs = others.filter(isAtSite);
    if (theirs.length === 0) return { values: { failing: bad }, isPastBudget: false };
    const isAlignable = theirs.length > 1 && chosen.stream === this.#recording.streamNamed(failing.stream);
    const partner = isAlignable ? this.#partnersOf(failing, passing!).get(chosen.step) : undefined;
    const good = this.#observation(passing!, theirs.find(({ step }) => step === partner) ?? theirs.at(-1)!, others);
    return {
      values: { failing: bad, ...(typeof good === 'object' && { passing: good }) },
      isPastBudget: good === 'not-kept',
    };
  }
}
