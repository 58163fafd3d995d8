// Each file holds many small scenes, so that one run checks them all: once from a saved trace, and once live.
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';

for (const { name, entry, files, question, stage } of casesIn('scenes')) {
  t.test(name, async (t) => {
    const cwd = stage();
    const marks = marksOf(files);
    const criteria = marks.filter(({ sign }) => sign === '?');
    const at = criteria.map(({ place, expression }) => `${place}:${expression}`);
    t.match(await run({ cwd, program: entry, out: 'run.trace', strict: true, output: 'ignore' }), { exitCode: 0 });
    for (const [i, { scene }] of criteria.entries()) {
      const saved = await slice({ cwd, trace: 'run.trace', at: at[i], ...question });
      t.same(
        mismatches(
          marks.filter((mark) => mark.scene === scene),
          saved,
        ),
        NO_MISMATCH,
        at[i],
      );
      if (!name.startsWith('approximate')) t.same(saved.approximate, [], `${at[i]} is exact`);
    }
    const live = await slice({ cwd, program: entry, at, ...question, valueBudget: 0, output: 'ignore' });
    t.same(mismatches(marks, live), NO_MISMATCH, 'live, with no values kept');
  });
}
