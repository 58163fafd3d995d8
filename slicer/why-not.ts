// "Why did this line not run?": the instance of a predicate that kept it from running.
import { refuse, WhysliceError } from '../analysis/problem.ts';
import type { Located, SourceFile } from '../analysis/trace/trace.ts';
import { plural } from '../analysis/words.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Census } from './census.ts';
import type { Finding } from './criterion.ts';
import { countLike, findingOf, forEachStepOf, instancesOf } from './instances.ts';
import { blocker, whyNeverRan } from './never-ran.ts';

/** In `test`, if there is one. Each instance of the predicate is a reason, and the default is the last. */
export function findBlocker(census: Census, file: SourceFile, line: number, test?: Test, wanted?: number): Finding {
  if (line > file.lines.count) {
    const message = `${file.path} has only ${plural(file.lines.count, 'line')}`;
    refuse('no-such-line', message, 'Check the line number.');
  }
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const last = new Map<number, number>();
  forEachStepOf(census, test, ({ located, step }) => last.set(located.id, step));
  const onLine = census.trace.sitesOf(file).filter(({ site }) => site.lines[0] === line);
  const own = onLine.filter(
    ({ site }) => site.kind !== 'function' && site.kind !== 'class' && site.name !== 'optional',
  );
  // The first line of a function stands for its body.
  const entries = onLine.flatMap(
    ({ id }) => census.trace.sitesOf(file).find(({ site }) => site.owner === id - file.source.firstSite) ?? [],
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

  const predicate = blocker(census, missed, ({ id }: Located) => last.get(id));
  if (predicate?.site.kind !== 'predicate')
    throw new WhysliceError(whyNeverRan(census, { file, line, taps: missed.map((located) => ({ located })) }));
  const instances = instancesOf(census, test, (located) => located === predicate);
  const chosen = wanted === undefined ? instances.at(-1) : instances.findLast(({ number }) => number === wanted);
  if (chosen === undefined) {
    const count = countLike(instances, instances.at(-1)!);
    const message = `There is no occurrence ${wanted}: the condition was evaluated ${plural(count, 'time')}`;
    refuse('no-such-occurrence', message, `Pick one from 1 to ${count}.`, place);
  }
  return { ...findingOf(chosen, countLike(instances, chosen), test), blocks: { file: file.path, line } };
}
