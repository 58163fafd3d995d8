// The criteria of a saved trace, which has no watches: they are found among the steps that the line made anyway.
import { refuse } from '../analysis/problem.ts';
import type { Span } from '../analysis/trace/format.ts';
import type { SourceFile } from '../analysis/trace/trace.ts';
import { unwrap } from '../instrument/ast.ts';
import { resolveCriterion, type Target } from '../instrument/criterion.ts';
import { parse } from '../instrument/parse.ts';
import { Scopes } from '../instrument/scopes.ts';
import type { Census } from './census.ts';
import type { Criterion, Question } from './criterion.ts';
import { tapsAt } from './taps.ts';

function spanOf(target: Target): Span {
  const node = unwrap(target.node);
  return [node.start, node.type === 'Identifier' ? node.start + node.name.length : node.end];
}

export function savedIn(census: Census, file: SourceFile, { line, expression }: Criterion): Question {
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const parsed = parse(file.path, file.source.text);
  const targets = resolveCriterion(parsed, () => new Scopes(parsed), line, expression);
  const sites = census.trace.sitesOf(file);
  const taps = targets.some((target) => target.kind === 'before' && target.path)
    ? []
    : targets.flatMap((target) => tapsAt(sites, spanOf(target), target.kind));
  if (taps.length === 0) {
    const message =
      expression === undefined
        ? 'The trace has no step for this line'
        : `The trace has no step where this line touches \`${expression}\``;
    refuse('not-in-trace', message, 'Pick a line that uses it, or run the program in place of `{ trace }`.', place);
  }
  const countsEachStep = expression !== undefined && targets[0].kind === 'write';
  return { file, line, expression, taps, countsEachStep };
}
