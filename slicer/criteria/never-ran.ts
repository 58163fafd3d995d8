// Says what kept a line from running.
import type { Problem } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import { definedName } from '../../trace/sites.ts';
import { isFailing } from '../../trace/tests/results.ts';
import type { Located } from '../../trace/trace.ts';
import { describeOutcome } from '../explain/describe.ts';
import type { ResolvedCriterion } from './criterion.ts';

type Asked = Pick<ResolvedCriterion, 'file' | 'line' | 'expression'> & { sites: { located: Located }[] };

const lastNameIn = (text: string): string | undefined => /[\w$#]+$/.exec(text)?.[0];

/** The sites that may have started the function of a site: the calls of its name, and where it is made. */
function callersOf({ trace }: Recording, { site, file }: Located): Located[] {
  const owner = site.owner === undefined ? undefined : trace.sites[file.source.firstSite + site.owner];
  const name = lastNameIn(definedName(owner?.site));
  if (name === undefined) return owner ? [owner] : [];
  return trace.sites.filter(
    (each): each is Located =>
      each?.site.kind === 'call' &&
      each.site.target !== undefined &&
      lastNameIn(each.file.source.text.slice(...each.site.target)) === name,
  );
}

/** The nearest predicate above these sites that did run. `lastOf` gives a site's last step, if it has any. */
export function blocker(
  recording: Recording,
  start: Located[],
  lastOf: (located: Located) => number | undefined,
): Located | undefined {
  const seen = new Set(start);
  const entered = new Set(
    recording.trace.sites.flatMap((each) => (each && lastOf(each) ? `${each.site.owner} ${each.file.path}` : [])),
  );
  for (const located of seen) {
    const { site, file } = located;
    const guards = file.source.guards[site.guard].map((index) => recording.trace.sites[file.source.firstSite + index]!);
    const ran = guards.filter((guard) => lastOf(guard) !== undefined).sort((a, b) => lastOf(b)! - lastOf(a)!);
    if (ran.length > 0) return ran[0];
    for (const guard of guards) {
      if (guard.site.kind === 'catch' && seen.size === start.length) return guard;
      seen.add(guard);
    }
    if (entered.has(`${site.owner} ${file.path}`)) continue;
    // A function that was made, and not called, owes that to no predicate around it.
    const wasMade = (caller: Located): boolean =>
      recording.trace
        .sitesOf(caller.file)
        .some((each) => each.site.statement[0] === caller.site.statement[0] && lastOf(each));
    for (const caller of callersOf(recording, located))
      if (caller.site.kind === 'call' ? !lastOf(caller) : !wasMade(caller)) seen.add(caller);
  }
  return undefined;
}

export function howItEnded({ trace }: Recording): string {
  const { exitCode, signal } = trace.ending;
  const uncaught = trace.streams.flatMap((stream) => stream.notesOf('uncaught')).at(0);
  if (uncaught !== undefined) return `the program crashed with ${uncaught.error}`;
  if (signal === null && exitCode === null) return 'the program was still running';
  return signal === null ? `the program ended with exit code ${exitCode}` : `the program was stopped by ${signal}`;
}

export function nothingToSlice(recording: Recording): Problem {
  const why =
    recording.tests.length === 0
      ? `${howItEnded(recording)}, and no error of traced code went uncaught`
      : recording.tests.some(isFailing)
        ? 'no failure of a test could be traced'
        : recording.trace.ending.exitCode === 0
          ? 'no test fails'
          : `no test had failed when ${howItEnded(recording)}`;
  const help = "Say which value is wrong, with `{ at: 'FILE:LINE:EXPRESSION' }`.";
  return { code: 'no-criterion', message: `There is nothing to slice from: ${why}`, help };
}

function cause(recording: Recording, { file, line, sites }: Asked): Pick<Problem, 'message' | 'help'> {
  const predicate = blocker(
    recording,
    sites.map(({ located }) => located),
    ({ id }) => recording.lastOf(id)?.step,
  );
  if (predicate?.site.kind === 'catch')
    return { message: 'nothing was thrown in its `try` block', help: 'Pick a line that ran.' };
  if (predicate !== undefined) {
    const where = `${predicate.file.path}:${predicate.site.lines[0]}`;
    const { stream, step } = recording.lastOf(predicate.id)!;
    const count = recording.countOf(predicate.id);
    const outcome = describeOutcome(predicate, stream, step);
    const when = count > 1 ? `, the last of ${count} times,` : '';
    const message = `the condition \`${predicate.file.quote(predicate.site.span)}\` at ${where}${outcome ? `${when} was ${outcome}` : ' kept it from running'}`;
    return { message, help: `To see why, slice from the condition: \`{ whyNot: '${file.path}:${line}' }\`.` };
  }
  const { site } = sites[0].located;
  const entered = recording.trace
    .sitesOf(file)
    .some((other) => other.site.owner === site.owner && recording.countOf(other.id) > 0);
  if (site.owner !== undefined && !entered) {
    return {
      message: `its function, \`${file.functionOf(site)}\`, was never called`,
      help: 'Slice from the place that should have called it.',
    };
  }
  const message =
    site.owner === undefined
      ? `${howItEnded(recording)} before it`
      : `its function was cut short before it, and ${howItEnded(recording)}`;
  return { message, help: 'Pick an earlier line. After a crash, leave out `{ at }` to slice from the error.' };
}

export function whyNeverRan(recording: Recording, criterion: Asked): Problem {
  const { file, line, expression } = criterion;
  const place = { file: file.path, line, text: file.lines.textOf(line) };
  const lineRan = recording.trace
    .sitesOf(file)
    .some(({ id, site }) => site.lines[0] === line && recording.countOf(id) > 0);
  const { message, help } = cause(recording, criterion);
  const subject = lineRan
    ? `Line ${line} ran, but never evaluated ${expression === undefined ? 'its value' : `\`${expression}\``}`
    : `Line ${line} never ran`;
  return { code: 'never-ran', message: `${subject}: ${message}`, place, help };
}
