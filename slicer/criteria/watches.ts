// The criteria of a live run, which the instrumenter has planted as watches.
import { refuse, type Problem } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import type { SourceFile } from '../../trace/trace.ts';
import type { Criterion, Finding, ResolvedCriterion } from './criterion.ts';
import type { Occurrence } from './occurrences.ts';
import { expressionOf, valueOf } from './sites.ts';

/** A source is among the `files` once for each build of it that was loaded. */
export function watchedIn(
  recording: Recording,
  files: SourceFile[],
  index: number,
  { line, expression, where }: Omit<Criterion, 'file'> & { where?: string },
): ResolvedCriterion {
  const all = files.flatMap((file) => recording.trace.sitesOf(file));
  const sites = all.filter(({ site }) => site.kind === 'watch' && site.name === String(index));
  const file = (sites.findLast(({ id }) => recording.countOf(id) > 0) ?? sites.at(-1))?.file ?? files.at(-1)!;
  if (sites.length === 0) {
    const place = { file: file.path, line, text: file.lines.textOf(line) };
    const help = all[0]?.asRun
      ? 'Its build has nothing that the source map leads to from here. Build it again, or pick a line that uses the result.'
      : 'The code inside `with`, decorators and enums is not traced piece by piece, nor is what `delete` removes. Pick a line that uses the result.';
    refuse('not-watchable', 'whyslice cannot watch this', help, place);
  }
  const countsEachStep = expression !== undefined && sites.every(({ site }) => site.target !== undefined);
  return { file, line, expression, where, taps: sites.map((located) => ({ located })), countsEachStep };
}

export function findingOfWatch(
  question: ResolvedCriterion,
  { stream, hits, number, count, test }: Occurrence,
): Finding {
  const { file, line } = question;
  const steps = hits.map(({ step }) => step);
  const late = stream.notesOf('late-contents').filter(({ watch }) => steps.includes(watch));
  const warnings: Problem[] = [];
  if (late.length > 0) {
    warnings.push({
      code: 'late-contents',
      message:
        'This line saw too many large objects to walk each one, so the slice covers the contents that the object had at exit',
      place: { file: file.path, line, text: file.lines.textOf(line) },
      help: `For an exact answer, add \`{ occurrence: ${number} }\`${question.where === undefined ? '' : ' in place of `{ where }`'}.`,
    });
  }
  return {
    kind: 'value',
    ...{
      file,
      line,
      expression: expressionOf(question, hits),
      stream,
      test: test?.name,
      occurrence: number,
      occurrences: count,
    },
    ...{
      steps,
      roots: [...steps, ...late.map(({ contents }) => contents)],
      values: hits.map((hit) => valueOf(stream, hit)),
      warnings,
    },
  };
}
