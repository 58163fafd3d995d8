// A long array that is searched or spliced often keeps its origins in a tree. Its slices and previews must not show that.
import t from 'tap';
import { WHOLE_VALUE_BUDGET } from '../dist/runners/record.js';
import { indexIn, lengthIn } from '../dist/trace/value-reader.js';
import { randomSource } from './support/programs.js';
import { linesOf } from './support/project.js';
import { runInRealm, sliceInRealm, sliceOf } from './support/realm.js';

/**
 * A program with one operation on each line, and the lines that each of its results depends on. An element depends on
 * its write and on the calls that have moved it. All values differ.
 */
function generate(seed) {
  const below = randomSource(seed);
  const lines = ['const a = [];', 'for (let i = 0; i < 90; i++) a.push(i);'];
  const elements = Array.from({ length: 90 }, (_, value) => ({ value, lines: [2] }));
  const [results, states] = [[], []];
  let lastValue = 1000;
  function replace(code, start, count, added) {
    const values = Array.from({ length: added }, () => ++lastValue);
    const line = lines.push(`${code(values)};`);
    if (count !== added) for (const moved of elements.slice(start + count)) moved.lines.push(line);
    elements.splice(start, count, ...values.map((value) => ({ value, lines: [line] })));
  }
  function read(code, from, to) {
    const line = lines.push(`const r${lines.length + 1} = ${code};`);
    const all = new Set([1, ...elements.slice(from, to).flatMap((each) => each.lines), line]);
    results.push({ at: `main.cjs:${line}:r${line}`, lines: [...all].sort((a, b) => a - b) });
  }
  const operations = [
    (i, [count, added] = [below(3), below(4)]) =>
      replace((values) => `a.splice(${[i, count, ...values].join(', ')})`, i, count, added),
    () => replace((values) => `a.unshift(${values.join(', ')})`, 0, 0, 1 + below(2)),
    // Until the array has its tree, one step stands for all shifts, and every read of the array depends on that.
    () => replace(() => (lines.length > 60 ? 'a.shift()' : 'a.splice(0, 1)'), 0, 1, 0),
    () => replace(() => 'a.pop()', elements.length - 1, 1, 0),
    (i) => replace(([value]) => `a[${i}] = ${value}`, i, 1, 1),
    (i) => read(`a[${i}]`, i, i + 1),
    (i) => read(`a.includes(${elements[i].value})`, i, i + 1),
    (i) => read(`a.indexOf(${elements[i].value})`, 0, i + 1),
    (i) => read(`a.lastIndexOf(${elements[i].value})`, i, elements.length),
    () => states.push({ line: lines.push('module.exports = a;'), values: elements.map(({ value }) => value) }),
  ];
  for (let i = 0; i < 150; i++) operations[below(operations.length)](below(elements.length - 3));
  return { text: lines.join('\n'), results, states };
}

for (const seed of [1, 2, 3]) {
  const { text, results, states } = generate(seed);

  t.test(`a result depends on just the moves of the elements that it has read (seed ${seed})`, async (t) => {
    const { recording } = await runInRealm('main.cjs', text, { valueBudget: WHOLE_VALUE_BUDGET });
    for (const { at, lines } of results) t.same(linesOf(await sliceOf(recording, { at })), lines, at);
    for (const { at, lines } of results.slice(-3))
      t.same(linesOf(await sliceInRealm('main.cjs', text, { at, valueBudget: 0 })), lines, `${at}, without values`);
  });

  t.test(`the value log has the array as it was (seed ${seed})`, async (t) => {
    const { recording } = await runInRealm('main.cjs', text, { valueBudget: WHOLE_VALUE_BUDGET });
    const [stream] = recording.streams;
    const seen = new Map();
    stream.forEachStep((step, id) => {
      const site = recording.trace.sites[id]?.site;
      if (site?.kind === 'write') seen.set(site.lines[0], stream.values.valueOf(step));
    });
    for (const { line, values } of states) {
      for (const most of [5, Infinity]) {
        const { entries } = stream.values.stateOf(seen.get(line), most);
        const logged = [];
        for (const { key, value } of entries) if (indexIn(key) >= 0) logged[indexIn(key)] = value.value;
        t.same([lengthIn(entries), logged], [values.length, values.slice(0, most)], `line ${line}`);
      }
    }
  });
}

t.test('a search of a typed array depends on the latest writes before what it finds', async (t) => {
  const text = [
    'const v = new Int32Array(2000);',
    'v[100] = 1;',
    'v[700] = 2;',
    'v[1900] = 3;',
    'v[1500] = 4;',
    'v.indexOf(4);',
    'v[700] = 5;',
    'const found = v.indexOf(4);',
  ].join('\n');
  t.same(linesOf(await sliceInRealm('main.cjs', text, { at: 'main.cjs:8:found' })), [1, 2, 5, 7, 8]);
});
