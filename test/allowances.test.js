// Values come back for what follows a long set-up. The expected values are model-labelled.
import t from 'tap';
import { Elision } from '../dist/analysis/host.js';
import { record } from '../dist/index.js';
import { keepingAt } from '../dist/trace/missing.js';
import { preview } from '../dist/trace/preview.js';
import { linesOf, project } from './support/project.js';
import { runInRealm, sliceOf } from './support/realm.js';

const BUDGET = 1000;

async function run(lines, settings) {
  const { recording } = await runInRealm('a.js', lines.join('\n'), { valueBudget: BUDGET, ...settings });
  const [stream] = recording.streams;
  const steps = [];
  stream.forEachStep((step, id) => steps.push({ step, site: recording.trace.sites[id]?.site }));
  const writeOn = (line) => steps.findLast(({ site }) => site?.kind === 'write' && site.lines[0] === line).step;
  const kept = steps.filter(({ step }) => stream.values.valueOf(step) !== undefined).length;
  return { recording, stream, writeOn, kept, valueOn: (line) => stream.values.valueOf(writeOn(line)) };
}

const LOOP = 'for (let i = 0; i < 5000; i++) n++;';
const RECURSION = 'const deep = (d) => d > 0 && [deep(d - 1), deep(d - 1)];';

for (const [name, lines] of Object.entries({
  'a loop': ['(() => { let n = 0;', LOOP, 'const x = 6 * 7; })();'],
  'a built-in that calls back': ['(() => {', 'Array.from({ length: 5000 }, (_, i) => i);', 'const x = 6 * 7; })();'],
  'a call at the top level': [RECURSION, 'deep(11);', 'const x = 6 * 7;'],
  'the start of another function': [RECURSION, '(() => { deep(11); f(6); })();', 'function f(n) { const x = n * 7; }'],
})) {
  t.test(`values are kept again after ${name}`, async (t) => {
    const { stream, valueOn } = await run(lines, { elision: Elision.Arguments });
    t.equal(stream.notesOf('values-end').length, 1);
    t.match(valueOn(3), { value: 42 });
  });
}

t.test('a step in between has no value, and says why', async (t) => {
  const lines = ['let n = 0;', LOOP, 'const x = n;'];
  const { stream, writeOn } = await run(lines);
  t.strictSame(
    [1, 2, 3].map((line) => keepingAt(stream, writeOn(line))),
    [
      { isKept: true, isPastBudget: false },
      { isKept: false, isPastBudget: true, reason: 'past the value budget' },
      { isKept: true, isPastBudget: true },
    ],
  );
  const none = await run(lines, { valueBudget: 0 });
  t.equal(none.kept, 0);
  t.equal(keepingAt(none.stream, none.writeOn(3)).reason, 'no values were kept');
});

t.test('an object that changed in between is never shown as it was', async (t) => {
  const { recording, stream, writeOn, valueOn } = await run([
    "const box = { text: 'old' };",
    "for (let i = 0; i < 5000; i++) if (i === 4000) box.text = 'new';",
    'const before = 1;',
    'const later = 2;',
    'const seen = box;',
  ]);
  t.notMatch(preview(stream.values, stream.values.asOf(valueOn(1), writeOn(3))), /text: "old"/);
  t.equal(preview(stream.values, valueOn(5)), '{ text: "new" }');
  t.equal(preview(stream.values, stream.values.asOf(valueOn(1), writeOn(1))), '{ text: "old" }');
  t.same(linesOf(await sliceOf(recording, { at: 'a.js:5:seen' })), [1, 2, 5]);
});

t.test('allowances have a bound, however much is new', async (t) => {
  const functions = Array.from({ length: 300 }, () => '(() => { for (let i = 0; i < 200; i++) n++; })();');
  const { kept, valueOn } = await run(['let n = 0;', ...functions]);
  t.ok(kept > 2 * BUDGET && kept < 5 * BUDGET, `${kept} values`);
  t.equal(valueOn(301), undefined);
});

t.test('a test has values after a long one, with the same function', async (t) => {
  const cwd = project({
    'a.test.js': [
      "const test = require('node:test');",
      'const triple = (n) => n * 3;',
      'const deep = (d) => d > 0 && [triple(0), deep(d - 1), deep(d - 1)];',
      'for (const depth of [11, 11, 0]) test(`depth ${depth}`, () => [deep(depth), triple(339 + depth)]);',
    ],
  });
  const recording = await record({ cwd, program: 'a.test.js', valueBudget: BUDGET, output: 'ignore' });
  t.match((await recording.slice({ at: 'a.test.js:2:n * 3' })).criteria, [{ value: '1017' }]);
});
