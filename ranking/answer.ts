// Puts the evidence so far into the form that users get.
import { diffOf } from '../mutation/fixes.ts';
import type { Mutant } from '../mutation/trials.ts';
import { ranAfterFailure } from '../spectrum/matrix.ts';
import type { Scores } from '../spectrum/scores.ts';
import type { LineIndex } from '../support/line-index.ts';
import { workingDirectory } from '../support/paths.ts';
import type { Problem } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import { citedIn } from './cited.ts';
import { combine, soleScores, type Family } from './combine.ts';
import type { Evidence, FailingTest } from './evidence.ts';
import type { Gathered } from './gather.ts';
import { changeScores } from './learned/changes.ts';
import { learnedRanking } from './learned/ranking.ts';
import { usesLearnedRanking, type LocalisationOptions } from './options.ts';
import { rankingOf, suspectsOf } from './order.ts';
import { outcomeOf } from './outcomes.ts';
import type { Investigated } from './reruns/investigate.ts';
import type { Fix, LocateData } from './result.ts';
import { graphOf } from './slices.ts';
import type { Technique } from './techniques.ts';

export interface Localisation {
  data: LocateData;
  evidence: Evidence;
  /** Missing if the coverage was imported. */
  surveyed?: Gathered['surveyed'];
  linesOf(file: string): LineIndex | undefined;
  warnings: Problem[];
  /** The reports that were read. */
  inputs?: string[];
}

interface Known extends Omit<Gathered, 'surveyed'> {
  surveyed: Pick<Gathered['surveyed'], 'tests'> & Partial<Gathered['surveyed']>;
  /** Only for imported coverage: with the statements that no failing test ran, for the rankings of formulas. */
  whole?: Evidence;
}

function afterFailure({ statements, failing }: Evidence, cut: boolean): LocateData['afterFailure'] {
  const extras = failing.map(({ test }) => ranAfterFailure(statements, test));
  return { tests: extras.filter(({ length }) => length > 0).length, statements: new Set(extras.flat()).size, cut };
}

function fixesOf(cwd: string, mutants: Mutant[], scores: Scores): Fix[] {
  const scoreOf = ({ within }: Mutant): number => scores.get(within.index)?.score ?? 0;
  return mutants
    .toSorted((a, b) => scoreOf(b) - scoreOf(a))
    .map((mutant) => {
      const { file, line, column } = mutant.within;
      return { file: file.path, line, column, diff: diffOf(cwd, mutant) };
    });
}

function changesAsTechnique({ changes, failing, spectrum }: Evidence): { family: Family; scores: Scores }[] {
  if (changes === undefined) return [];
  const { scores, areCulprits } = changeScores(failing, changes, (index) => spectrum.has(index));
  return [{ family: areCulprits ? 'culprit' : 'change', scores }];
}

export function answerOf(
  options: LocalisationOptions,
  techniques: Map<string, Technique>,
  { surveyed: { tests, finished, counted = [] }, evidence, slices, whole }: Known,
  firstGroups: FailingTest[][],
  investigated?: Investigated,
): LocateData {
  const { kind = 'full', level = 'statement', cut = true } = options;
  const cwd = workingDirectory(options);
  const scored = [...techniques].map(([name, technique]) => ({
    name,
    ...technique,
    scores: technique.score(evidence),
  }));
  const learned = usesLearnedRanking(options) ? learnedRanking(evidence, firstGroups) : undefined;
  const changed = learned ? [] : changesAsTechnique(evidence);
  const scores = learned?.scores ?? (whole && soleScores(scored)) ?? combine([...scored, ...changed]);
  const groups = learned?.groups ?? [evidence.failing];
  const numbers = new Map(groups.flatMap((group, i) => group.map((each) => [each, i + 1] as const)));
  const supportOf = (index: number): { sources: Scores[]; group?: number } => {
    const { group = 0, signals = [] } = learned?.support.get(index) ?? {};
    const sources = [...[...scored, ...changed].map((each) => each.scores), ...signals];
    return { sources, group: groups.length > 1 ? group + 1 : undefined };
  };
  const combined = suspectsOf(scores, supportOf, citedIn(cwd, counted), evidence, level);
  const [failed, passed] = ['failed', 'passed'].map((one) => tests.filter(({ verdict }) => verdict === one).length);
  return {
    version: 1,
    outcome: outcomeOf(combined.length, evidence.failing.length, failed + passed, finished?.stopped === 'interrupted'),
    tests: { passed, failed, skipped: tests.length - passed - failed },
    failures: evidence.failing.map((each) => ({
      name: each.test.name,
      file: each.test.file && nameFrom(cwd, each.test.file),
      message: each.test.failure!.message,
      sliced: slices.rows.has(each.test),
      group: numbers.get(each) ?? 0,
    })),
    level,
    combination: learned ? 'model' : 'mean',
    afterFailure: afterFailure(evidence, cut),
    reruns: investigated?.reruns,
    fixes: fixesOf(cwd, investigated?.fixes ?? [], scores),
    graph: options.graph ? graphOf(slices, kind) : undefined,
    rankings: {
      combined,
      ...Object.fromEntries(
        scored.map(({ name, isFormula, score, scores: own }) => [
          name,
          rankingOf(whole && isFormula ? score(whole) : own, evidence, level),
        ]),
      ),
    },
  };
}
