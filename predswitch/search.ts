// Flips one instance after another until the run succeeds, and then all instances of a predicate together.
import { inOrder, type Budget } from '../runners/rerun/budget.ts';
import type { Forcing } from '../runners/rerun/engine.ts';
import { notesOf, type TestResult } from '../runners/rerun/outcome.ts';
import type { Instance } from '../slicer/criteria/instances.ts';
import { groupBy } from '../support/maps.ts';
import type { Candidates } from './candidates.ts';
import { flipperOf, type Confirmed, type Flipper, type Flipping, type FlipResult } from './flipper.ts';
import { forcingOf } from './forces.ts';
import type { Searched, Together } from './result.ts';

export interface CriticalFlip extends Confirmed {
  instance: Instance;
}

/** `instance` is any one of the predicate's. */
export type JointFlip = CriticalFlip & Pick<Together, 'outcome' | 'changed'>;

export interface FoundLead {
  instance: Instance;
  attempt: FlipResult;
}

export interface Search extends Omit<Flipping, 'assertion'> {
  candidates: Candidates;
  budget: Budget;
  findsAll: boolean;
  isTestCode(file: string): boolean;
  onTried?(tried: number): void;
}

export interface SearchResult extends Pick<Searched, 'tried' | 'total' | 'ending' | 'outcomes'> {
  criticalFlips: CriticalFlip[];
  jointFlips: JointFlip[];
  leads: FoundLead[];
  /** The unchanged run that has shown the test to be flaky. */
  fluke?: TestResult;
}

/** Single instances leave this share of the time to the predicates, and get back what those do not need. */
const RESERVE = 1 / 4;
const MOST_LEADS = 3;
/** A predicate that is inverted needs the first. One whose bound is wrong may need either of the others. */
const JOINT_OUTCOMES = ['flip', true, false] as const;

function everyInstanceOf(instance: Instance, outcome: Together['outcome']): Forcing[] {
  const { file, span } = forcingOf(instance, outcome);
  return (['test', 'outside'] as const).map((region) => ({ file, span, outcome, region }));
}

class Searcher {
  readonly found: SearchResult;
  readonly #how: Search;
  readonly #flipper: Flipper;
  /** The flips that have made the test fail in another way. */
  readonly #changes: FoundLead[] = [];

  constructor(how: Search, flipper: Flipper) {
    this.#how = how;
    this.#flipper = flipper;
    const total = how.candidates.instances.length;
    this.found = { criticalFlips: [], jointFlips: [], leads: [], tried: 0, total, ending: 'exhausted', outcomes: {} };
  }

  get isOver(): boolean {
    const { engine, test, findsAll } = this.#how;
    return (
      engine.isInterrupted || this.#flipper.chance.flaky.has(test) || (this.found.criticalFlips.length > 0 && !findsAll)
    );
  }

  #paceUntil(isLate: () => boolean): Parameters<typeof inOrder>[1] {
    const { lanes } = this.#how.engine;
    return {
      get width() {
        return lanes.width;
      },
      mayStart: () => !this.isOver && !isLate(),
    };
  }

  /** Goes on with the instances that are left, until only `reserve` seconds are. */
  async flipEach(reserve: number): Promise<void> {
    const { found } = this;
    const { engine, candidates, budget, onTried } = this.#how;
    await inOrder(
      candidates.instances.slice(found.tried),
      this.#paceUntil(() => budget.isSpent || budget.seconds <= reserve),
      (instance) => {
        budget.runs--;
        return this.#flipper.attempt([forcingOf(instance, 'flip')]);
      },
      async (attempt, instance) => {
        const { outcome, effect } = attempt;
        const flip = effect === 'passes' ? await this.#flipper.confirm([forcingOf(instance, 'flip')]) : undefined;
        if (engine.isInterrupted) return false;
        found.tried++;
        onTried?.(found.tried);
        found.outcomes[outcome] = (found.outcomes[outcome] ?? 0) + 1;
        if (typeof flip === 'object') found.criticalFlips.push({ ...flip, instance });
        if (effect === 'later-assertion' || effect === 'other-failure') this.#changes.push({ instance, attempt });
        return !this.isOver;
      },
    );
  }

  get #leads(): FoundLead[] {
    return this.#changes.filter(({ attempt }) => attempt.effect === 'later-assertion');
  }

  /** An instance of each predicate that is worth it: one that ran once may run again if the test gets further. */
  #jointCandidates(): Instance[] {
    const { candidates, isTestCode, test } = this.#how;
    const repeated = [...groupBy(candidates.instances, ({ located }) => located).values()].flatMap(
      (own) => own[1] ?? [],
    );
    const all = [
      ...this.#leads.map(({ instance }) => instance),
      ...repeated,
      ...this.#changes.map(({ instance }) => instance),
    ];
    const critical = new Set(this.found.criticalFlips.map(({ instance }) => instance.located));
    return [...groupBy(all, ({ located }) => located).values()]
      .map(([instance]) => instance)
      .filter(({ located }) => !critical.has(located) && !(test.key !== '' && isTestCode(located.file.path)));
  }

  async flipTogether(): Promise<void> {
    const { budget, findsAll } = this.#how;
    const { jointFlips } = this.found;
    const instances = this.#jointCandidates();
    const isDone = (instance: Instance): boolean => jointFlips.some((flip) => !findsAll || flip.instance === instance);
    await inOrder(
      JOINT_OUTCOMES.flatMap((outcome) => instances.map((instance) => ({ instance, outcome }))),
      this.#paceUntil(() => budget.isSpent),
      async ({ instance, outcome }) =>
        isDone(instance) ? undefined : this.#flipper.attempt(everyInstanceOf(instance, outcome)),
      async (attempt, { instance, outcome }) => {
        if (attempt?.effect !== 'passes' || isDone(instance)) return true;
        const flip = await this.#flipper.confirm(everyInstanceOf(instance, outcome));
        if (typeof flip !== 'object') return !this.isOver;
        const changes = notesOf(flip.switched, 'forced').filter((note) => note.original !== note.outcome);
        const isUniform = changes.every((note) => note.outcome === changes[0].outcome);
        jointFlips.push({
          ...flip,
          instance,
          outcome: isUniform ? (changes[0]?.outcome ?? outcome) : outcome,
          changed: changes.length,
        });
        return findsAll;
      },
    );
  }

  /** The nearest of each predicate that explains no more in another way. */
  async confirmLeads(): Promise<void> {
    const { criticalFlips, jointFlips, leads } = this.found;
    const explained = new Set([...criticalFlips, ...jointFlips].map(({ instance }) => instance.located));
    const open = this.#leads.filter(({ instance }) => !explained.has(instance.located));
    for (const [lead] of [...groupBy(open, ({ instance }) => instance.located).values()].slice(0, MOST_LEADS))
      if (!this.isOver && (await this.#flipper.confirmLead([forcingOf(lead.instance, 'flip')]))) leads.push(lead);
  }
}

export async function search(how: Search): Promise<SearchResult> {
  const { engine, candidates, budget, findsAll, test } = how;
  const flipper = await flipperOf({ ...how, assertion: candidates.assertion });
  const searcher = new Searcher(how, flipper);
  await searcher.flipEach(budget.seconds * RESERVE);
  await searcher.flipTogether();
  await searcher.flipEach(0);
  await searcher.confirmLeads();

  const { found } = searcher;
  const fluke = flipper.chance.flaky.get(test);
  if (fluke !== undefined) return { ...found, criticalFlips: [], jointFlips: [], leads: [], ending: 'flaky', fluke };
  if (found.criticalFlips.length > 0 && !findsAll) return { ...found, ending: 'found' };
  if (found.tried === found.total) return found;
  return { ...found, ending: engine.isInterrupted ? 'interrupted' : 'budget' };
}
