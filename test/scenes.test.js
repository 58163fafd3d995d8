// Each file holds many small scenes, so that one run checks them all: once from a whole recording, and once live.
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { openRecording } from '../dist/runners/recordings.js';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { runInRealm, sliceInRealm, sliceOf } from './support/realm.js';

const inRealm = ({ entry, files }) => ({
  record: async () => (await runInRealm(entry, files[entry])).recording,
  sliceLive: (options) => sliceInRealm(entry, files[entry], options),
});

const endToEnd = ({ entry: program, stage }, cwd = stage()) => ({
  async record(t) {
    t.match(await run({ cwd, program, out: 'run.trace', strict: true, output: 'ignore' }), { exitCode: 0 });
    return openRecording(cwd, 'run.trace');
  },
  sliceLive: (options) => slice({ cwd, program, output: 'ignore', ...options }),
});

for (const each of casesIn('scenes')) {
  const { name, files, question, fitsInRealm } = each;
  t.test(name, async (t) => {
    const { record, sliceLive } = fitsInRealm ? inRealm(each) : endToEnd(each);
    const marks = marksOf(files);
    const criteria = marks.filter(({ sign }) => sign === '?');
    const at = criteria.map(({ place, expression }) => `${place}:${expression}`);
    const recording = await record(t);
    for (const [i, { scene }] of criteria.entries()) {
      const found = await sliceOf(recording, { at: at[i], ...question });
      const own = marks.filter((mark) => mark.scene === scene);
      t.same(mismatches(own, found), NO_MISMATCH, at[i]);
      if (!name.startsWith('approximate')) t.same(found.approximate, [], `${at[i]} is exact`);
    }
    const live = await sliceLive({ at, ...question, valueBudget: 0 });
    t.same(mismatches(marks, live), NO_MISMATCH, 'live, with no values kept');
  });
}
