// "Why did this line not run?": the instance of a predicate that kept it from running.
import { refuse, WhysliceError } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import type { Recording } from '../../trace/recording.ts';
import { isDefinition, isOptionalParameter } from '../../trace/sites.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Located, SourceFile } from '../../trace/trace.ts';
import type { Finding } from './criterion.ts';
import { countLike, findingOf, forEachStepOf, instancesOf } from './instances.ts';
import { blocker, whyNeverRan } from './never-ran.ts';

/** In `test`, if there is one. Each instance of the predicate is a reason, and the default is the last. */
export function findBlocker(
  recording: Recording,
  file: SourceFile,
  line: number,
  test?: Test,
  wanted?: number,
): Finding {
  if (line > file.lines.count) {
    const message = `${file.path} has only ${plural(file.lines.count, 'line')}`;
    refuse('no-such-line', message, 'Check the line number.');
  }
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const last = new Map<number, number>();
  forEachStepOf(recording, test, ({ located, step }) => last.set(located.id, step));
  const onLine = recording.trace.sitesOf(file).filter(({ site }) => site.lines[0] === line);
  const own = onLine.filter(({ site }) => !isDefinition(site) && !isOptionalParameter(site));
  // The first line of a function stands for its body.
  const entries = onLine.flatMap(
    ({ id }) => recording.trace.sitesOf(file).find(({ site }) => site.owner === id - file.source.firstSite) ?? [],
  );
  const sites = own.length > 0 ? own : entries;
  if (sites.length === 0) {
    const help = 'Pick a line with a statement on it.';
    refuse('no-code', `Line ${line} has nothing that runs`, help, place);
  }
  const missed = sites.filter(({ id }) => !last.has(id));
  if (missed.length === 0) {
    const message = `Line ${line} did run${test?.key ? ` in "${test.name}"` : ''}`;
    const help = `To see why, slice from it: \`{ at: '${file.path}:${line}' }\`.${test?.key ? ' `{ test }` picks another test.' : ''}`;
    refuse('line-ran', message, help, place);
  }

  const predicate = blocker(recording, missed, ({ id }: Located) => last.get(id));
  if (predicate?.site.kind !== 'predicate')
    throw new WhysliceError(whyNeverRan(recording, { file, line, sites: missed.map((located) => ({ located })) }));
  const instances = instancesOf(recording, test, (located) => located === predicate);
  const chosen = wanted === undefined ? instances.at(-1) : instances.findLast(({ number }) => number === wanted);
  if (chosen === undefined) {
    const count = countLike(instances, instances.at(-1)!);
    const message = `There is no occurrence ${wanted}: the condition was evaluated ${plural(count, 'time')}`;
    refuse('no-such-occurrence', message, `Pick one from 1 to ${count}.`, place);
  }
  return { ...findingOf(chosen, countLike(instances, chosen), test), blocks: { file: file.path, line } };
}
