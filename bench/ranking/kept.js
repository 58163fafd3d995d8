// Keeps what was gathered for a bug beside the bugs, so that a signal can be tried without running any test again.
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import { evidenceOf, failedIn, statementsOf } from '../../dist/ranking/gather.js';
import { slicesOf } from '../../dist/ranking/slices.js';
import { recordingOf } from '../../dist/runners/recording-of.js';
import { coverageIn } from '../../dist/runners/recordings.js';
import { openCopy, saveCopy } from '../../dist/trace/file.js';
import { Trace } from '../../dist/trace/trace.js';
import { SUBJECTS } from '../support.js';

const folder = path.join(SUBJECTS, 'evidence');
const fileOf = (id, extension) => path.join(folder, `${id}.${extension}`);

export const isKept = (id) => fs.existsSync(fileOf(id, 'bin'));

const withInstances = (tried, change) =>
  new Map(
    [...tried].map(([index, { flips, trials }]) => {
      const changed = [...flips].map(([test, hit]) => [test, hit && { ...hit, instance: change(hit.instance) }]);
      return [index, { trials, flips: new Map(changed) }];
    }),
  );

export function keep(bug, { surveyed, evidence: { failing, tried, repeated } }) {
  fs.mkdirSync(folder, { recursive: true });
  const sliced = failing.filter(({ slice }) => slice);
  if (sliced.length > 0) saveCopy(fileOf(bug.id, 'trace'), sliced[0].slice.recording.trace, null);
  const kept = {
    bug,
    surveyed: { ...surveyed, parts: [] },
    tests: new Map(sliced.map(({ test, slice }) => [test, slice.test])),
    // The evidence leaves a flaky failure out, if any other is steady.
    flaky: new Set(
      failedIn(surveyed, {}).filter((test) => !failing.some((each) => each.test === test && !each.isFlaky)),
    ),
    repeated,
    tried: withInstances(tried, ({ located, number }) => ({ site: located.id, number })),
  };
  fs.writeFileSync(fileOf(bug.id, 'bin'), v8.serialize(kept));
}

/** `alone` is the evidence as it would be if no test passed, and there were no re-runs. */
export function kept(id) {
  const { bug, surveyed, tests, flaky, repeated, tried } = v8.deserialize(fs.readFileSync(fileOf(id, 'bin')));
  const { cwd } = bug;
  const trace = tests.size > 0 ? openCopy(fileOf(id, 'trace')).trace : new Trace([], [], surveyed.finished);
  const recording = recordingOf(trace, { cwd, tests: [...tests.values()], coverage: coverageIn(surveyed, { cwd }) });
  const statements = statementsOf(cwd, surveyed, []);
  const slices = slicesOf({ recording, tests, flaky, warnings: [] }, statements, 'full', true);
  const reruns = {
    repeated,
    tried: withInstances(tried, ({ site, number }) => ({ located: trace.sites[site], number })),
  };
  const evidenceWith = (some) => evidenceOf({ cwd }, { ...surveyed, tests: some }, statements, slices);
  return { bug, evidence: { ...evidenceWith(surveyed.tests), ...reruns }, alone: evidenceWith(failedIn(surveyed, {})) };
}
