// A case runs in this process if it can. The others run end to end, as does the first for each kind of question.
import t from 'tap';
import { slice } from '../dist/index.js';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { sliceInRealm } from './support/realm.js';
import { isThorough } from './support/thorough.js';

t.jobs = 2;

const CASES = casesIn('slices');
const isFirstOfKind = (one) =>
  one === CASES.find((each) => each.fitsInRealm && JSON.stringify(each.question) === JSON.stringify(one.question));

async function check(t, { files, question }, sliceWith, alsoWithoutValues) {
  const marks = marksOf(files);
  const { place, expression } = marks.find(({ sign }) => sign === '?');
  const options = { at: `${place}:${expression}`, ...question };
  const whole = await sliceWith(options);
  t.same(mismatches(marks, whole), NO_MISMATCH);
  t.same(whole.approximate, []);
  if (!alsoWithoutValues) return;
  const bare = await sliceWith({ ...options, valueBudget: 0 });
  t.same(bare.lines, whole.lines, 'the value budget does not change the lines');
  t.same(bare.criteria, whole.criteria, "nor the criterion's value");
}

for (const [turn, each] of CASES.entries()) {
  const { name, entry, files, fitsInRealm, stage } = each;
  if (fitsInRealm) t.test(name, (t) => check(t, each, (options) => sliceInRealm(entry, files[entry], options), true));
  if (fitsInRealm && !isFirstOfKind(each)) continue;
  const endToEnd = (options) => slice({ cwd: stage(), program: entry, output: 'ignore', ...options });
  t.test(`${name}, end to end`, (t) => check(t, each, endToEnd, isThorough || fitsInRealm || turn % 5 === 0));
}
