// Seeds faults into a release of each library in which all tests pass, and keeps the evidence about each.
import fs from 'node:fs';
import path from 'node:path';
import { failedIn, gather, statementsOf } from '../../dist/ranking/gather.js';
import { tracingPlanOf } from '../../dist/ranking/locate.js';
import { withRecorder } from '../../dist/runners/record.js';
import { survey } from '../../dist/runners/tests/survey.js';
import { coveredBy, rowsOf } from '../../dist/spectrum/matrix.js';
import { randomSource } from '../../test/support/programs.js';
import { built, SUBJECTS } from '../support.js';
import { editsOf, KINDS } from './edits.js';
import { isKept, keep } from './kept.js';

/** For each library, the bug whose fixed release and command are used, and how many faults it gets: fewer if it is slow. */
export const HOSTS = {
  'cron-parser-4.8.0': 9,
  'find-my-way-9.7.0': 25,
  'minimist-1.2.0': 25,
  'object-path-0.11.3': 25,
  'qs-6.15.0': 25,
  'resolve-1.1.5': 25,
  'fastify-5.12.0': 15,
  'redux-toolkit-2.9.0': 15,
  'wordpress-url-4.53.0a': 25,
  'zod-4.3.5b': 25,
};
/** No real bug fails more tests. A fault that does is mostly noticed at once. */
const MOST_FAILING = 6;
const MOST_TRIES = 200;

const hostOf = (bug) => `${bug.package.replace('@', '').replace('/', '-')}-seeded`;

const idsOf = (bug) => Array.from({ length: HOSTS[bug.id] }, (_, i) => `${hostOf(bug)}-${i + 1}`);

/** By kind, the edits of the statements that tests run. */
function editsIn(cwd, surveyed) {
  const statements = statementsOf(cwd, surveyed, []);
  const covered = new Set(coveredBy(rowsOf(statements, [], surveyed.tests, true)));
  const edits = [...new Set(statements.all.map(({ file }) => file))]
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .flatMap((file) => editsOf(file.path, file.text))
    .filter(({ file, start }) => covered.has(statements.around(file, [start, start + 1])?.index));
  return Object.keys(KINDS).map((kind) => edits.filter((edit) => edit.kind === kind));
}

/** Nothing unless a few tests fail, and by themselves, not because their file cannot be loaded. */
async function gatherIfPlausible(options, total) {
  const surveyed = await survey(options);
  const failed = failedIn(surveyed, options);
  const hasRunMost = surveyed.finished.stopped === undefined && surveyed.tests.length > total / 2;
  if (failed.length === 0 || failed.length > MOST_FAILING || failed.some(({ key }) => key === '') || !hasRunMost)
    return undefined;
  return withRecorder(options, tracingPlanOf(options, false), (tracer) => gather(options, surveyed, tracer));
}

/** Gives the ids of the faults. The library is that of `bug`, in the release that fixed it. */
export async function seed(bug) {
  const ids = idsOf(bug);
  if (isKept(ids[0])) return ids.filter(isKept);
  // An earlier run may have been stopped with a fault in place.
  fs.rmSync(path.join(SUBJECTS, hostOf(bug)), { recursive: true, force: true });
  const [{ cwd, command }] = built([{ ...bug, id: hostOf(bug), buggy: bug.fixed, testFiles: [] }]);
  const green = await survey({ cwd, command, output: 'ignore' });
  if (failedIn(green, {}).length > 0) throw new Error(`Tests fail in ${cwd} before any fault is seeded`);
  const options = { cwd, command, output: 'ignore', timeout: 2 + (2 * green.ms) / 1000 };
  const byKind = editsIn(cwd, green);
  const random = randomSource(1);
  const draw = (list) => list.splice(random(list.length), 1)[0];

  for (let tries = 0; ids.length > 0 && tries < MOST_TRIES && byKind.flat().length > 0; tries++) {
    const { kind, file, lines, apply } = draw(draw(byKind.filter(({ length }) => length > 0)));
    const original = fs.readFileSync(path.join(cwd, file));
    fs.writeFileSync(path.join(cwd, file), apply());
    try {
      const gathered = await gatherIfPlausible(options, green.tests.length);
      if (gathered === undefined) continue;
      const faults = [{ file, lines, statements: [] }];
      console.error(`${ids[0]}: ${kind} at ${file}:${lines[0]}, after ${tries + 1} tries`);
      keep({ id: ids.shift(), package: bug.package, cwd, cause: kind, faults }, gathered);
    } finally {
      fs.writeFileSync(path.join(cwd, file), original);
    }
  }
  return idsOf(bug).filter(isKept);
}
