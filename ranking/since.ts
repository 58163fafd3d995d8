// Takes what has changed since a commit as evidence, and finds the changes that the failures need.
import { changesSince, noChangesSince, type Changes } from '../regression/changes.ts';
import { culpritsOf } from '../regression/culprits.ts';
import { hunksOf, merged, type Hunk } from '../regression/hunks.ts';
import { searchHunks, type Searched } from '../regression/search.ts';
import { bySide } from '../regression/sides.ts';
import { coveredBy } from '../spectrum/matrix.ts';
import { workingDirectory } from '../support/paths.ts';
import { WhysliceError, type Problem } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { ChangedStatements } from './changed.ts';
import type { FailingTest } from './evidence.ts';
import type { Gathered } from './gather.ts';
import { learnedRanking } from './learned/ranking.ts';
import type { LocalisationOptions } from './options.ts';
import { sampleOf } from './reruns/plan.ts';
import type { ChangesSince, LocateData } from './result.ts';

export type Regression = Pick<LocateData, 'changes' | 'culprits'> & { warnings: Problem[] };

const PACKAGE_FILE = /(?:^|\/)(?:package(?:-lock)?\.json|yarn\.lock|pnpm-lock\.yaml)$/;

/** Those of the files that are ranked. Nobody has asked for them, so whatever keeps them from being read goes unsaid. */
export function uncommittedChanges(cwd: string, { evidence }: Gathered): Changes | undefined {
  try {
    return changesSince(cwd, 'HEAD', (name) => evidence.statements.hasFile(name));
  } catch (error) {
    if (error instanceof WhysliceError) return undefined;
    throw error;
  }
}

function warningsOf(searched: Searched, { ref, files }: Changes, ofTests: Hunk[], stillFailing: number): Problem[] {
  const packages = files.find(({ name }) => PACKAGE_FILE.test(name));
  const help = packages
    ? `${packages.name} has changed, and installed packages are not changed back. If they are not the cause, name an earlier commit.`
    : 'The fault is older, or the test needs code that is new. Name an earlier commit, if it ever passed.';
  const failsBefore: Problem = {
    code: 'fails-before',
    message: `No failing test passes with the sources of ${ref} either`,
    help,
  };
  switch (searched.outcome) {
    case 'found': {
      if (searched.confirmed.hunks.every((hunk) => ofTests.includes(hunk))) return [failsBefore];
      const message = `${plural(stillFailing, 'other test')} would still fail without those changes`;
      return stillFailing > 0 ? [{ code: 'fails-before', message, help }] : [];
    }
    case 'fails-before':
      return [failsBefore];
    case 'not-repeated': {
      const message = `The tests do not end the same way each time in a copy of the project, so no change since ${ref} is blamed`;
      return [{ code: 'not-repeated', message, help: 'They may be flaky, or may need to write outside the project.' }];
    }
    case 'stopped':
      return [
        { code: 'interrupted', message: `The search of the changes since ${ref} was stopped before it had a result` },
      ];
  }
}

/** It fills in `changes` of the evidence. */
export class Since {
  readonly #options: LocalisationOptions;
  readonly #gathered: Gathered;
  readonly #changes: Changes;
  readonly #hunks: Hunk[];
  readonly #changed: ChangedStatements;
  readonly #summary: ChangesSince;

  constructor(options: LocalisationOptions, gathered: Gathered, changes: Changes) {
    const { evidence, surveyed } = gathered;
    [this.#options, this.#gathered, this.#changes] = [options, gathered, changes];
    this.#hunks = changes.files.flatMap(hunksOf);
    this.#changed = new ChangedStatements(evidence.statements, surveyed.counted);
    const parts = this.#changed.partsOf(this.#hunks);
    evidence.changes = { ref: options.since || undefined, parts, culprits: new Map(), failedBefore: new Set() };
    const run = coveredBy(evidence.failing.map(({ row }) => row));
    this.#summary = {
      since: changes.ref,
      commit: changes.commit,
      hunks: merged(this.#hunks.filter(({ kind }) => kind !== 'layout')).length,
      statements: run.filter((index) => (parts.get(index)?.role ?? 'beside') !== 'beside').length,
    };
  }

  /** Before any search. */
  get regression(): Regression {
    if (this.#options.since) return { changes: this.#summary, culprits: [], warnings: [] };
    return { changes: this.#summary.statements > 0 ? this.#summary : undefined, warnings: [] };
  }

  #bySuspicion(hunks: Hunk[], groups: FailingTest[][]): Hunk[] {
    const { scores } = learnedRanking(this.#gathered.evidence, groups);
    const suspicionOf = (hunk: Hunk): number =>
      [...this.#changed.partsOf([hunk])].reduce(
        (sum, [index, { role }]) => (role === 'beside' ? sum : sum + (scores.get(index)?.score ?? 0)),
        0,
      );
    const suspicions = new Map(hunks.map((hunk) => [hunk, suspicionOf(hunk)]));
    return hunks.toSorted((a, b) => suspicions.get(b)! - suspicions.get(a)!);
  }

  /** A test that the trials have not run takes after one of its group that they have. */
  #blame({ confirmed, needs }: Searched & { outcome: 'found' }, groups: FailingTest[][]): void {
    const { culprits } = this.#gathered.evidence.changes!;
    const bypassed = this.#changed.bypassedIn(confirmed, [...needs.keys()], this.#hunks);
    const known = new Map([...needs].map(([test, hunks]) => [test, this.#changed.partsOf(hunks, bypassed)]));
    const whole = this.#changed.partsOf(confirmed.hunks, bypassed);
    for (const tests of groups.map((group) => group.map(({ test }) => test))) {
      const usual = tests.map((test) => known.get(test)).find(Boolean) ?? whole;
      for (const test of tests) if (confirmed.passed.includes(test)) culprits.set(test, known.get(test) ?? usual);
    }
  }

  /** Rejects with a WhysliceError if the project cannot be copied. */
  async search(groups: FailingTest[][]): Promise<Regression> {
    const { surveyed, evidence } = this.#gathered;
    if (this.#hunks.length === 0) return { ...this.regression, warnings: [noChangesSince(this.#changes.ref)] };
    const { sources, ofTests } = bySide(this.#options, surveyed, this.#hunks);
    const steady = groups.map((group) => group.filter(({ isFlaky }) => !isFlaky));
    const tests = sampleOf(steady).map(({ test }) => test);
    const suspected = { sources: this.#bySuspicion(sources, groups), ofTests, tests };
    const searched = await searchHunks(this.#options, surveyed, suspected);

    const search: ChangesSince['search'] = { outcome: searched.outcome, runs: searched.runs };
    if (searched.outcome === 'fails-before') evidence.changes!.failedBefore = new Set(searched.alike);
    if (searched.outcome === 'found') {
      this.#blame(searched, groups);
      const passed = new Set(searched.confirmed.passed);
      search.isMinimal = searched.isMinimal;
      search.mended = evidence.changes!.culprits.size;
      search.broken = surveyed.tests.filter((test) => test.verdict === 'passed' && !passed.has(test)).length;
    }
    return {
      changes: { ...this.#summary, search },
      culprits:
        searched.outcome === 'found' ? culpritsOf(workingDirectory(this.#options), searched.confirmed.hunks) : [],
      warnings: warningsOf(searched, this.#changes, ofTests, evidence.failing.length - (search.mended ?? 0)),
    };
  }
}
