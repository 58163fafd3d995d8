import t from 'tap';
import { slice } from '../dist/index.js';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { isThorough } from './support/thorough.js';

t.jobs = 2;

for (const [turn, { name, entry, files, question, stage }] of casesIn('slices').entries()) {
  t.test(name, async (t) => {
    const marks = marksOf(files);
    const { place, expression } = marks.find(({ sign }) => sign === '?');
    const options = { cwd: stage(), program: entry, at: `${place}:${expression}`, ...question, output: 'ignore' };
    const whole = await slice(options);
    t.same(mismatches(marks, whole), NO_MISMATCH);
    t.same(whole.approximate, []);
    if (!isThorough && turn % 5 !== 0) return;
    const lean = await slice({ ...options, valueBudget: 0 });
    t.same(lean.lines, whole.lines, 'the value budget does not change the lines');
    t.same(lean.criteria, whole.criteria, "nor the criterion's value");
  });
}
