// The criteria of a live run, which the instrumenter has planted as watches.
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import type { SourceFile } from '../analysis/trace/trace.ts';
import type { Census } from './census.ts';
import { findOccurrence, type Criterion, type Finding } from './criterion.ts';

export function findWatch(
  census: Census,
  file: SourceFile,
  index: number,
  { line, expression }: Criterion,
  wanted: number | undefined,
): Finding {
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const sites = census.trace.sitesOf(file).filter(({ site }) => site.kind === 'watch' && site.name === String(index));
  if (sites.length === 0) {
    const help =
      'The code inside `with`, decorators and enums is not traced piece by piece, nor is what `delete` removes. Pick a line that uses the result.';
    throw new WhysliceError({ code: 'not-watchable', message: 'whyslice cannot watch this', place, help });
  }
  const countsEachStep = expression !== undefined && sites.every(({ site }) => site.target !== undefined);
  const taps = sites.map((located) => ({ located }));
  const { stream, hits, number, count, test } = findOccurrence(
    census,
    { file, line, expression, taps, countsEachStep },
    wanted,
  );

  const steps = hits.map(({ step }) => step);
  const values = steps.map((step) => stream.values.valueOf(step));
  const late = stream.notesOf('late-contents').filter(({ watch }) => steps.includes(watch));
  const warnings: Problem[] = [];
  if (late.length > 0) {
    const message =
      'This line saw too many large objects to walk each one, so the slice covers the contents that the object had at exit';
    warnings.push({
      code: 'late-contents',
      message,
      place,
      help: `For an exact answer, add \`--occurrence ${number}\`.`,
    });
  }
  return {
    file,
    line,
    expression:
      expression ?? hits.map(({ tap: { located } }) => file.quote(located.site.target ?? located.site.span)).join(', '),
    stream,
    test: test?.name,
    occurrence: number,
    occurrences: count,
    steps,
    roots: [...steps, ...late.map(({ contents }) => contents)],
    values,
    warnings,
  };
}
