// The criteria of a live run, which the instrumenter has planted as watches.
import { refuse } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import type { SourceFile } from '../../trace/trace.ts';
import type { Criterion, CriterionSite, ResolvedCriterion } from './criterion.ts';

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
  const watches = sites.map((located): CriterionSite => ({
    located,
    span: located.site.target ?? located.site.span,
    value: 'step',
  }));
  return { file, line, expression, where, sites: watches, countsEachStep };
}
