// From scores to lists, best first.
import type { Counts } from '../spectrum/formulas.ts';
import type { Scores } from '../spectrum/scores.ts';
import type { Statement } from '../spectrum/statements.ts';
import { groupBy } from '../support/maps.ts';
import { plural } from '../support/wording.ts';
import type { Citation, CitingScores, Evidence } from './evidence.ts';
import type { Cited, Level, Ranked, Suspect } from './result.ts';

/** Scores that are equal on paper must tie, whatever order their terms were added in. */
const DIGITS = 12;

interface Entry extends Ranked {
  best: Statement;
}

function startOf(statement: Statement, level: Level): Pick<Ranked, 'line' | 'column'> {
  const { line = 1, column = 1 } =
    (level === 'statement' ? statement : level === 'function' && statement.function) || {};
  return { line, column };
}

const byScore = (a: Ranked, b: Ranked): number =>
  b.score - a.score || (a.file < b.file ? -1 : a.file > b.file ? 1 : 0) || a.line - b.line || a.column - b.column;

/** A function or a file takes the score of its best statement. */
function entriesOf(scores: Scores, { statements }: Evidence, level: Level): Entry[] {
  const all = [...scores].map(([index, { score }]) => {
    const best = statements.all[index];
    return {
      file: best.file.path,
      line: best.line,
      column: best.column,
      score: Number(score.toPrecision(DIGITS)),
      best,
    };
  });
  const moved = all.sort(byScore).map((entry) => ({ ...entry, ...startOf(entry.best, level) }));
  return [
    ...groupBy(
      moved,
      ({ file, line, column, best }) => `${line}:${column}:${level === 'function' && !best.function}:${file}`,
    ).values(),
  ]
    .map(([best]) => best)
    .sort(byScore);
}

export const rankingOf = (scores: Scores, evidence: Evidence, level: Level): Ranked[] =>
  entriesOf(scores, evidence, level).map(({ file, line, column, score }) => ({ file, line, column, score }));

function whoRan({ ef, ep, nf, np }: Counts): string {
  const failing = ef + nf === 1 ? 'the failing test' : `${ef} of ${ef + nf} failing tests`;
  return ep + np === 0 ? `run by ${failing}` : `run by ${failing}, and ${ep} of ${plural(ep + np, 'passing test')}`;
}

/** `supportOf` gives the scores that speak for a statement, those from re-runs last. */
export function suspectsOf(
  combined: Scores,
  supportOf: (index: number) => { sources: CitingScores[]; group?: number },
  citedOf: (citation: Citation, within: Statement) => Cited | undefined,
  evidence: Evidence,
  level: Level,
): Suspect[] {
  const entries = entriesOf(combined, evidence, level);
  const ties = groupBy(entries.keys(), (i) => entries[i].score);
  return entries.map(({ best, ...ranked }) => {
    const counts = evidence.spectrum.get(best.index);
    const { sources, group } = supportOf(best.index);
    const reasons = [counts && whoRan(counts), ...sources.map((scores) => scores.get(best.index)?.reason)];
    const citations = sources.flatMap((scores) => scores.get(best.index)?.citation ?? []);
    // That an outcome is rare says less than a re-run or a stack does.
    const citation = citations.findLast((each) => !('counter' in each)) ?? citations.at(-1);
    const tie = ties.get(ranked.score)!;
    return {
      ...ranked,
      rank: tie[0] + 1,
      tied: tie.length,
      function: level === 'file' ? undefined : best.function?.name,
      statement: level === 'statement' ? undefined : { line: best.line, column: best.column },
      failed: counts?.ef ?? 0,
      passed: counts?.ep ?? 0,
      reasons: [...new Set(reasons.filter((reason) => reason !== undefined))],
      group,
      cited: citation && citedOf(citation, best),
    };
  });
}
