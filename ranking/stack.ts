// Scores from the stacks of failing tests.
import type { CitingScores, Evidence } from './evidence.ts';

export function stackTrace({ failing, statements }: Pick<Evidence, 'failing' | 'statements'>): CitingScores {
  const scores: CitingScores = new Map();
  const frames = failing.flatMap((each) => each.frames).sort((a, b) => b.score - a.score);
  for (const { file, line, column, score, depth, error } of frames.toReversed()) {
    const statement = statements.at(file, line, column);
    const place = depth === 1 ? 'top of your frames' : `frame ${depth} of yours`;
    const reason = `${place} in the stack${error ? ` of ${error}` : ''}`;
    if (statement) scores.set(statement.index, { score, reason, citation: { line, column: column ?? 1 } });
  }
  return scores;
}
