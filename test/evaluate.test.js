import fs from 'node:fs';
import path from 'node:path';
import { createTwoFilesPatch } from 'diff';
import t from 'tap';
import { evaluate } from '../dist/commands/evaluate.js';
import { project, ROOT, whyslice } from './support/project.js';

const json = JSON.stringify;
const textOf = (lines) => `${lines.join('\n')}\n`;
/** Scores for lines 1, 2 and so on. A hole is a line that is not ranked. */
const ranking = (scores, file = 'a.js') => scores.flatMap((score, i) => ({ file, line: i + 1, score }));
const located = (rankings, more) => json({ version: 1, rankings, ...more });
const patchOf = (before, after, file = 'a.js', context = 3) =>
  createTwoFilesPatch(`a/${file}`, `b/${file}`, textOf(before), textOf(after), undefined, undefined, { context });

async function bugOf(files, options) {
  const { bugs, warnings } = await evaluate({ cwd: project({ 'r.json': '[]', ...files }), file: 'r.json', ...options });
  return { ...bugs[0], warnings: warnings.map(({ code }) => code) };
}
const measuresOf = async (list, fault, options) =>
  (await bugOf({ 'r.json': json(list) }, { fault, ...options })).techniques.r;
const blamed = ({ faults }) => faults.map(({ line, statement }) => statement ?? line);

t.test('Einspect and EXAM', async (t) => {
  const list = ranking([0.9, 0.5, 0.5, 0.5, 0.5, 0.1]);
  t.equal((await measuresOf(list, ['a.js:1'])).einspect, 1);
  t.equal((await measuresOf(list, ['a.js:3'])).einspect, 3.5, 'the middle of a tie');
  t.equal((await measuresOf(list, ['a.js:3-4', 'a.js:6'])).einspect, 1 + 5 / 3, 'two faulty lines in a tie');
  t.equal((await measuresOf([...list, ...ranking([0, 0.7])], ['a.js:2'])).einspect, 2, 'a line takes its best score');
  t.same(await measuresOf(list, ['a.js:9']), { einspect: null, ranked: false, exam: null, tScore: null });
  const last = { einspect: 6 + 15 / 3, ranked: false, exam: 0.55, tScore: null };
  t.same(await measuresOf(list, ['a.js:9-10'], { statements: 20 }), last, 'the rest is one last tie');
  await t.rejects(measuresOf(list, ['a.js:9'], { statements: 6 }), /cannot have 6 statements/);
});

t.test('T-score searches both ways along the edges, a ring at a time', async (t) => {
  const edges = [[1, 0], [1, 2], [1, 3], [3, 4]]; // prettier-ignore
  const graph = { nodes: ranking(Array(8).fill(0)), edges };
  const files = { 'r.json': located({ one: ranking([1, 0.5]), tie: ranking([1, 1]), none: [] }, { graph }) };
  const scores = async (fault) => Object.values((await bugOf(files, { fault })).techniques).map(({ tScore }) => tScore);
  t.same(await scores(['a.js:1']), [1 / 8, 2 / 8, 1]);
  t.same(await scores(['a.js:3']), [4 / 8, 4 / 8, 1]);
  t.same(await scores(['a.js:7']), [1, 1, 1], 'a fault that it never meets');
});

const CART = [
  'function total(',
  '  items,',
  ') {',
  '  const tax = rate(',
  '    items.length,',
  '  );',
  '  // Free items count too.',
  '  let sum = 0;',
  '  for (const item of items) {',
  '    sum += item.price;',
  '  }',
  '  return sum * tax;',
  '}',
];

t.test('a faulty line counts for its statement', async (t) => {
  const files = { 'a.js': CART, 'r.json': json([{ file: 'a.js', line: 4, score: 1 }]) };
  const bug = await bugOf(files, { fault: ['a.js:5'] });
  t.same(bug.faults, [{ file: 'a.js', line: 5, statement: 4 }]);
  t.equal(bug.techniques.r.einspect, 1);
  t.same(blamed(await bugOf(files, { fault: ['a.js:2', 'a.js:7', 'a.js:10'] })), [4, 7, 10]);
  await t.rejects(bugOf(files, { fault: ['a.js:14'] }), /has 13 lines/);
});

t.test('the lines that a diff blames', async (t) => {
  const blame = async (after, source = CART) =>
    blamed(await bugOf({ ...(source && { 'a.js': source }), fix: patchOf(CART, after) }, { diff: 'fix' }));
  const changed = CART.with(4, '    items.length + 1,');
  t.same(await blame(changed), [4]);
  t.same(await blame(changed, changed), [4], 'with the fixed version at hand');
  t.same(await blame(changed, ['', '', ...CART]), [6], 'with a source that has moved');
  t.same(await blame(changed, null), [5], 'with no source');
  const added = CART.toSpliced(6, 0, '  check(tax);');
  t.same(await blame(added), [4, 8], 'an addition blames its neighbours');
  t.same(await blame(added, added), [4, 8]);
  t.same(await blame(added, null), [5, 8]);
  t.same(await blame(CART.toSpliced(10, 0, '    count++;')), [10], 'but none outside its block');
  t.same(await blame(CART.toSpliced(9, 1, 'if (item) {', 'sum += item.cost;', '}')), [10]);
  t.same(await blame(changed.with(6, '// Reworded.').with(7, '\tlet sum=0')), [4], 'comments and layout');
  t.same(await blame(changed.toSpliced(7, 0, 'function helper() {}')), [4], 'a new helper');
  await t.rejects(blame(CART.with(6, '// Reworded.')), /changes no code/);
  for (const pair of [
    ["f('${a}');", 'f(`${a}`);'],
    ['f(/a b/);', 'f(/ab/);'],
    ['if (a);', 'if (a)'],
  ]) {
    const fix = patchOf(...pair.map((line) => [line, 'g();']));
    t.same(blamed(await bugOf({ fix }, { diff: 'fix' })), [1], `${pair[1]} is more than layout`);
  }
  const shape = ['class A {', '  a() {', '    return 1;', '  }', '}'];
  const method = patchOf(shape, shape.toSpliced(4, 0, '  b() {}'));
  t.same(blamed(await bugOf({ 'a.js': shape, fix: method }, { diff: 'fix' })), [3], 'only a new method');
  const stale = await bugOf({ 'a.js': ['other();'], fix: patchOf(CART, changed) }, { diff: 'fix' });
  t.match(stale, { warnings: ['stale-source'], repair: { from: 'hunks' }, faults: [{ line: 5 }] });
});

t.test('diffs as people save them', async (t) => {
  const plain = patchOf(CART, CART.with(9, '    sum += item.cost;'), 'src/a.js').replace(/^=+\n/, '');
  const git = `diff --git a/src/a.js b/src/a.js\nindex 1..2 100644\n${plain}`;
  const renamed = 'diff --git a/src/a.js b/lib/b.js\nsimilarity index 90%\nrename from src/a.js\nrename to lib/b.js\n';
  const forms = {
    mail: `From 1a2b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fix\n\n- a list\n---\n src/a.js | 2 +-\n\n${git}-- \n2.40.0\n`,
    'CRLF and a BOM': `\ufeff${git.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\ufeff${git}`, 'utf16le'),
    rename: renamed + plain.replace('b/src/a.js', 'b/lib/b.js'),
    'spaces at the end': `${git}   \n`,
    'no prefix': plain.replace(/ [ab]\//g, ' '),
    'two folders': plain.replace('a/src/a.js', 'old\\src\\a.js\t2024-01-01').replace('b/src/a.js', 'new\\src\\a.js'),
    copy: plain.replace('a/src/a.js', 'src/a.js.orig').replace('b/src', 'src'),
    monorepo: git.replaceAll('/src/', '/packages/cart/src/'),
    colour: git.replace(/^[-+].*/gm, '\x1b[31m$&\x1b[m'),
    'with tests and docs': git + patchOf(['a();'], ['b();'], 'test/a.test.js') + patchOf(['a'], ['b'], 'README.md'),
  };
  const files = { 'src/a.js': CART.join('\r\n'), 'r.json': json(ranking([1], 'src/a.js')) };
  const repair = { actions: ['change assignment'], patterns: ['single line', 'wrong reference'], from: 'source' };
  for (const [name, fix] of Object.entries(forms)) {
    const bug = await bugOf({ ...files, fix }, { diff: 'fix' });
    t.same([bug.faults, bug.repair], [[{ file: 'src/a.js', line: 10 }], repair], name);
  }
  await t.rejects(bugOf({ fix: 'Fixed it.' }, { diff: 'fix' }), /holds no unified diff/);
  await t.rejects(bugOf({ fix: git.slice(0, -30) }, { diff: 'fix' }), /damaged diff/);
  await t.rejects(bugOf({ fix: git + git }, { diff: 'fix' }), /more than once/);
});

// The answers are model-labelled. Each is: before, after, the patterns other than `single line`, and the actions.
const FIXES = [
  ['f(1);', 'f(2);', 'constant change', 'change call'],
  ['return a + b;', 'return a - b;', 'arithmetic expression', 'change expression, change return'],
  ['if (a < b) f();', 'if (a <= b) { f() }', 'logic expression', 'change conditional, change expression'],
  ['while (a) f();', 'while (a && b) f();', 'logic expression', 'add expression, change loop'],
  ['let n = 0;', 'let n = 1;', 'constant change, initialisation fix', 'change assignment'],
  ['var n = 0;', 'let n = 0;', '', 'change variable'],
  ['return a;', 'return b;', 'wrong reference', 'change return, change variable'],
  ['a.push(b);', 'a.unshift(b);', 'API fix, wrong reference', 'change call'],
  ['f(a, b);', 'f(b, a);', 'API fix', 'change call'],
  ['x = new Map();', 'x = new Map(a);', 'API fix', 'change object instantiation'],
  ['return a.b;', 'return a?.b;', 'missing null check', 'change return'],
  ['f(a.b);', 'if (!a) return;\nf(a.b);', 'conditional block, missing null check', 'add conditional, add expression, add return'],
  ['f(a);', 'if (!ready) return;\nf(a);', 'conditional block', 'add conditional, add expression, add return'],
  ['f(a);', 'if (a !== null) {\n  f(a);\n}', 'missing null check, wrap', 'add conditional, add expression'],
  ['if (a) {\n  f();\n  g();\n}', 'f();\ng();', 'unwrap', 'remove conditional'],
  ['return a;', 'return String(a);', 'wrap', 'add call, change return'],
  ['f();', 'n = 0;\nf();', 'missing computation', 'add assignment'],
  ['for (const a of b) {\n  f(a);\n}\ng();', 'g();', 'block removal', 'remove loop, remove call, remove variable'],
  ['f();\nif (a) {\n  g();\n}', 'if (a) {\n  g();\n  f();\n}', 'code move', 'change call'],
  ['f(a, 1);\ng();\nh(b, 1);', 'f(a, 2);\ng();\nh(b, 2);', 'constant change, copy-paste', 'change call'],
  ['if (a) {\n  if (b) {\n    f(c, d, e);\n  }\n}', 'if (a) {\n  if (b) {\n    g();\n    f(c, d, e);\n  }\n}', 'missing computation', 'add call'],
  ['let a: string;', 'let a: number;', '', 'change type'],
  ['function f(a) {}', 'function f(a, b) {}', '', 'change function declaration'],
  ['f();\ng();\nh();\nk();', 'g();\nk();', 'unclassified', 'remove call'],
]; // prettier-ignore

t.test('the kind of a fix, from the source and from hunks that do not parse alone', async (t) => {
  const around = (code) => [
    ...['class A {', 'run() {', 'list.forEach((each) => {', 'try {', 'first();'],
    ...code.split('\n'),
    ...['} catch {', 'last();', '}', '});', '}', '}'],
  ];
  for (const [before, after, patterns, actions] of FIXES) {
    const fix = patchOf(around(before), around(after), 'a.ts', 2);
    for (const [from, source] of Object.entries({ source: { 'a.ts': around(before) }, hunks: {} })) {
      const { repair } = await bugOf({ ...source, fix }, { diff: 'fix' });
      const found = [repair.patterns.filter((each) => each !== 'single line').join(', '), repair.actions.join(', ')];
      t.same([...found, repair.from], [patterns, actions, from], `${json(after)} from the ${from}`);
    }
  }
  const fix = patchOf(['x = 1'], ['x = 2'], 'a.py');
  const python = await bugOf({ fix, 'r.json': json(ranking([1], 'a.py')) }, { diff: 'fix' });
  t.match(python, { repair: null, techniques: { r: { einspect: 1 } } }, 'another language');
});

t.test('rankings as people save them', async (t) => {
  const plain = 'file,line,score\nsrc/a.js,1,0.25\nsrc/a.js,2,0.5\nsrc/a.js,3,0.75\n';
  const einspectOf = async (csv) =>
    (await bugOf({ 'r.csv': csv }, { file: 'r.csv', fault: ['.\\src\\a.js:2'] })).techniques.r.einspect;
  const forms = {
    plain,
    'no header': plain.replace(/.*\n/, ''),
    'semicolons and decimal commas': plain.replaceAll(',', ';').replaceAll('0.', '0,'),
    'a title and blank rows': `Scores,,\n\n${plain.replaceAll('\n', '\r\n,,\r\n')}`,
    'UTF-16 with tabs': Buffer.from(`\ufeff${plain.replaceAll(',', '\t')}`, 'utf16le'),
    'other columns': plain.replace(/(.*),(.*),(.*)/g, '"a ""b"", c",$3,"$1",$2'),
    'absolute Windows paths': plain.replaceAll('src/', 'C:\\shop\\src\\'),
    'a row of sums': `${plain}Total,6,1.5\n`,
    infinity: plain.replace('0.75', 'inf'),
  };
  for (const [name, csv] of Object.entries(forms)) t.equal(await einspectOf(csv), 2, name);
  t.equal((await measuresOf(ranking([1], 'é.js'.normalize('NFD')), ['é.js:1'])).einspect, 1, 'accents from macOS');
  await t.rejects(einspectOf(plain.replace('0.5', 'NaN')), { problem: { place: { file: 'r.csv', line: 3 } } });
  await t.rejects(einspectOf(plain.replace('0.5', '0,5')), /more than 3 cells/);
  await t.rejects(einspectOf('name,value\n'), /no columns named/);
});

const HOSTILE = '=<b>&"x",\x1b[2J';
const study = () =>
  project({
    'study/bugs.json': json([
      { id: 'one', rankings: ['one.json', { [HOSTILE]: 'other.csv' }], diff: 'one.patch', statements: 10 },
      { id: '@two', rankings: 'two.json', faults: [{ file: 'a.js', lines: [4] }], statements: 20 },
      { id: 'three', rankings: 'two.json', faults: ['a.js:9'], statments: 20 },
    ]),
    'study/one.json': located({ ochiai: ranking([1, 0.5]) }),
    'study/two.json': located({ ochiai: ranking([4, 3, 2, 1]) }),
    'study/other.csv': 'a.js,1,0\na.js,2,1\n',
    'study/one.patch': patchOf(['f(1);'], ['f(2);']),
  });

t.test('a manifest, in each format', async (t) => {
  const result = await evaluate({ cwd: study(), file: 'study/bugs.json' });
  t.match(result.techniques, [
    { technique: 'ochiai', bugs: 3, einspectAt: { 1: 1, 3: 1, 5: 2, 10: 2 }, exam: (0.1 + 0.2) / 2, tScore: null },
    { technique: HOSTILE, bugs: 1, einspectAt: { 1: 0, 3: 1 } },
  ]);
  t.match(result.byPattern, [{ name: 'constant change', bugs: 1 }, { name: 'single line' }]);
  t.match(result.warnings, [{ message: /three: `statments`/, help: /`statements`/ }]);
  const [text, csv, svg, data] = await Promise.all(['text', 'csv', 'svg', 'json'].map((each) => result.render(each)));
  t.match(text, /^ochiai +3 +1 +1 +2 +2 +15\.0% +–$/m);
  t.match(text, /^constant change +1 +1\/1\/1\/1 +0\/1\/1\/1$/m);
  t.match(text, /EXAM covers 2 of 3 bugs[^]*locate --graph/);
  t.match(csv, "\nbug,'@two,ochiai,1,0,0,1,1,4,0.2,\n");
  t.match(csv, `\nall,,"'=<b>&""x"",\\u001b[2J",1,0,1,1,1,,0.2,\n`);
  t.match(svg, />constant change<[^]*>1\/1</);
  t.notMatch(svg, /<b>|&"|NaN/);
  t.notOk((text + csv + svg).includes('\x1b'));
  t.same(Object.keys(JSON.parse(data)), ['version', 'techniques', 'byAction', 'byPattern', 'bugs']);
});

t.test('bad input', async (t) => {
  const bug = { id: 'x', rankings: 'r.json', faults: ['a.js:1'] };
  const manifest = (...bugs) => bugOf({ 'm.json': json(bugs) }, { file: 'm.json' });
  const one = (text, fault = 'a.js:1') => bugOf({ 'r.json': text }, { fault: [fault] });
  await t.rejects(manifest(bug, bug), /Two bugs have the id x/);
  await t.rejects(manifest({ ...bug, faults: [] }), /Bug x: It has neither/);
  await t.rejects(manifest({ ...bug, rankings: 'q.json' }), /Bug x: There is no file q.json/);
  await t.rejects(manifest({ ...bug, source: 'gone' }), /Bug x: There is no folder gone/);
  await t.rejects(manifest({ ...bug, rankings: ['r.json', 'r.json'] }), /Two rankings are named r/);
  await t.rejects(one(json([bug])), /is a manifest/);
  await t.rejects(one('[]', 'a.js:5-2'), /no faulty line/);
  await t.rejects(one('{\n"a": 1,\n}'), { problem: { place: { line: 3 } } });
  await t.rejects(one(json([{ file: 'a.js', line: 1 }])), /Entry 1 of `r` has no score/);
  await t.rejects(one(located({}, { level: 'file' })), /ranks by file/);
  await t.rejects(one(located({}, { graph: { nodes: [], edges: [[0, 1]] } })), /graph is malformed/);
  await t.rejects(bugOf({ 'r.json': located({ a: [] }) }), /no known fault/);
  t.same((await one(json(ranking([1], 'lib/a.js')))).warnings, ['fault-not-ranked']);
});

t.test('the command judges what locate wrote, and spares its inputs', async (t) => {
  const names = ['shipping.js', 'shipping.test.js'];
  const files = Object.fromEntries(
    names.map((name) => [name, fs.readFileSync(path.join(ROOT, 'examples/shipping', name))]),
  );
  const cwd = project({ ...files, 'package.json': '{ "type": "module" }' });
  await whyslice(cwd, 'locate', '--technique', 'ochiai', '-o', 'r.json', 'shipping.test.js');
  const written = fs.readFileSync(path.join(cwd, 'r.json'), 'utf8');
  const run = (...args) => whyslice(cwd, 'evaluate', 'r.json', '--fault', 'shipping.js:6', ...args);
  t.match(await run('--statements', '8'), { status: 0, stdout: /^ochiai +1 +1 +12\.5%/m });
  t.match(await run('-o', 'out.csv'), { status: 0, stderr: /Wrote out.csv/ });
  t.match(fs.readFileSync(path.join(cwd, 'out.csv'), 'utf8'), /^group,name,technique,/);
  t.match(await run('-o', './r.json'), { status: 2, stderr: /will not write over/ });
  t.equal(fs.readFileSync(path.join(cwd, 'r.json'), 'utf8'), written);
});
