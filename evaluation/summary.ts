// From each bug's measures to accuracy by technique, and by the kind of fix.
import { groupBy } from '../support/maps.ts';
import {
  ACTIONS,
  CUTOFFS,
  PATTERNS,
  type Accuracy,
  type EvaluatedBug,
  type EvaluationData,
  type Kind,
} from './result.ts';

function mean(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value, 0) / known.length;
}

export function accuracyOf(bugs: EvaluatedBug[]): Accuracy[] {
  const all = bugs.flatMap(({ techniques }) => Object.entries(techniques));
  return [...groupBy(all, ([technique]) => technique)].map(([technique, entries]) => {
    const measures = entries.map(([, each]) => each);
    const within = (n: number): number => measures.filter(({ einspect }) => einspect !== null && einspect <= n).length;
    return {
      technique,
      bugs: measures.length,
      einspectAt: Object.fromEntries(CUTOFFS.map((n) => [n, within(n)])) as Accuracy['einspectAt'],
      exam: mean(measures.map(({ exam }) => exam)),
      tScore: mean(measures.map(({ tScore }) => tScore)),
    };
  });
}

function kindsOf(bugs: EvaluatedBug[], field: 'actions' | 'patterns', names: readonly string[]): Kind[] {
  return names
    .map((name) => ({ name, own: bugs.filter(({ repair }) => repair?.[field].some((each) => each === name)) }))
    .filter(({ own }) => own.length > 0)
    .map(({ name, own }) => ({ name, bugs: own.length, techniques: accuracyOf(own) }))
    .sort((a, b) => b.bugs - a.bugs);
}

export const summarise = (bugs: EvaluatedBug[]): EvaluationData => ({
  version: 1,
  techniques: accuracyOf(bugs),
  byAction: kindsOf(bugs, 'actions', ACTIONS),
  byPattern: kindsOf(bugs, 'patterns', PATTERNS),
  bugs,
});
