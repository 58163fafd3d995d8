// `why` and `--last`, and what is shown of the tests' own output.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { slice, values, why } from '../dist/index.js';
import { keptRecording } from '../dist/runners/last.js';
import { ask } from '../dist/slicer/question.js';
import { CLI, linesOf, project, start } from './support/project.js';
import { SLOW } from './support/thorough.js';

const cache = path.join(project({}), 'cache');
process.env.WHYSLICE_CACHE = cache;

const run = (cwd, args, env) => start(cwd, [CLI, ...args.split(' ')], env).ended;
const jsonOf = async (cwd, args) => JSON.parse((await run(cwd, `${args} --format json`)).stdout);
const entryAt = ({ story }, line) => story.findIndex((entry) => entry.line === line) + 1;
const problemOf = (answer) =>
  answer.then(
    () => undefined,
    ({ problem }) => problem,
  );
const keptFiles = (kind) =>
  fs
    .readdirSync(cache)
    .filter((name) => name.startsWith(kind))
    .map((name) => path.join(cache, name));
const emptyCache = () => fs.rmSync(cache, { recursive: true, force: true });

const FEE = [
  'function fee(price, member) {',
  '  let due = price * 2;',
  '  if (member)',
  '    due = due - 5;',
  '  return due; }',
  "require('node:fs').appendFileSync('runs', 'x');",
  'const tip = 1 + 2;',
  'const first = fee(10, false);',
  'const total = fee(40, first > 0) + tip;',
];
const keepFee = (cwd, more) => slice({ cwd, program: 'app.js', at: 'app.js:9:total', keep: true, ...more });

t.test('the next questions cost no run', async (t) => {
  const cwd = project({ 'app.js': FEE, 'sub/note.txt': '' });
  const first = await jsonOf(cwd, 'slice app.js --at app.js:9:total');
  const decision = await jsonOf(path.join(cwd, 'sub'), `why ${entryAt(first, 3)}`);
  t.match(decision.criteria, [{ file: 'app.js', line: 3, outcome: /^true/, occurrence: 2, occurrences: 2 }]);
  t.match((await jsonOf(cwd, `why ${entryAt(decision, 2)}`)).criteria, [{ line: 2, value: '20', occurrence: 1 }]);

  const listed = await jsonOf(path.join(cwd, 'sub'), 'values --last --at ../app.js:2:due');
  t.match(listed.values, [{ value: '20', command: /--last$/ }, { value: '80' }]);
  t.match(await jsonOf(cwd, 'diff --last --at app.js:5:due'), { bad: { value: '75' }, good: { value: '20' } });
  t.equal(fs.readFileSync(path.join(cwd, 'runs'), 'utf8'), 'x');
  t.same(
    [...keptFiles('last'), ...keptFiles('story')].map((file) => fs.statSync(file).mode & 0o777),
    [0o600, 0o600],
  );

  fs.appendFileSync(path.join(cwd, 'app.js'), '// mended\n');
  t.match(await run(cwd, 'why 1 --lines'), { status: 0, stderr: /recording of `app.js`[^]*app.js has changed since/ });
  t.match(await run(cwd, 'why 99'), { status: 2, stderr: /no entry 99/ });
});

t.test('a call is asked as its result, and the kind of the slice stays', async (t) => {
  const cwd = project({
    'app.js': [
      'const box = { get step() { return 2; } };',
      'const scale = (n) => (n > 3 ? scale(n - 1) + 1 : n * box.step);',
      'const all = [5, 1]',
      '  .map(scale)',
      '  .join();',
    ],
  });
  const { story } = await slice({ cwd, program: 'app.js', at: 'app.js:3:all', kind: 'data', keep: true });
  t.match(await why({ cwd, entry: entryAt({ story }, 4) }), { kind: 'data', criteria: [{ value: '[8, 2]' }] });

  const { recording } = keptRecording(cwd);
  const [{ sites, streams }, results] = [recording.trace, []];
  streams[0].forEachStep((step, id) => {
    if (sites[id]?.site.kind !== 'call') return;
    const { slicing } = ask(recording, { kind: 'plain', starts: [{ kind: 'step', stream: 0, step }] });
    results.push(slicing.data.criteria[0].value);
  });
  t.same(results, ['[8, 2]', '7', '6', '"8,2"']);
});

t.test('an older recording or story is never taken for the last', async (t) => {
  const cwd = project({ 'app.js': FEE });
  await slice({ cwd, program: 'app.js', at: 'app.js:9:total' });
  t.match(await problemOf(why({ cwd, entry: 1 })), { code: 'no-recording' }, 'the library keeps nothing unasked');
  await keepFee(cwd);
  await values({ cwd, program: 'app.js', at: 'app.js:2:due', keep: true });
  t.match(await problemOf(why({ cwd, entry: 1 })), { message: 'The last recording has no story' });

  const usual = { WHYSLICE_CACHE: '', XDG_CACHE_HOME: project({}) };
  await run(cwd, 'slice app.js --at app.js:9', usual);
  t.match(await run(cwd, 'slice app.js --at app.js:8', { ...usual, WHYSLICE_CACHE: 'off' }), { status: 0 });
  t.match(await run(cwd, 'why 1', usual), { status: 2, stderr: /no recording of this project/ });
  t.match(await run(cwd, 'why 1', { WHYSLICE_CACHE: 'off' }), { status: 2, stderr: /WHYSLICE_CACHE is off/ });
});

t.test('a recording that cannot be written, or is damaged', async (t) => {
  emptyCache();
  const cwd = project({ 'app.js': FEE });
  await keepFee(cwd);
  const [file] = keptFiles('last');
  fs.writeFileSync(file, fs.readFileSync(file).fill(7, 20, 24));
  t.match(await problemOf(why({ cwd, entry: 1 })), { code: 'no-recording', message: /damaged/ });

  fs.writeFileSync(`${file}.${process.pid}.partial`, '');
  t.match(await keepFee(cwd), { criteria: [{ value: '78' }] });
  t.match(await problemOf(why({ cwd, entry: 1 })), { message: /not kept: it could not be written/ });
});

t.test("it counts towards the cache's limit", async (t) => {
  emptyCache();
  const [old, cwd] = [project({ 'app.js': FEE }), project({ 'app.js': FEE })];
  await keepFee(old);
  const [file] = keptFiles('last');
  fs.truncateSync(file, 2 ** 30);
  fs.utimesSync(file, 1, 1);
  fs.rmSync(path.join(cache, 'swept'));
  await keepFee(cwd);
  t.notOk(fs.existsSync(file));
  t.ok(await why({ cwd, entry: 1 }));
});

t.test('what a long run has left out is refused, but its watch still answers', async (t) => {
  const cwd = project({
    'app.js': ['const box = { n: 1 };', 'let sum = 0;', 'for (let i = 0; i < 50; i++) sum += Math.abs(box.n);'],
  });
  await slice({ cwd, program: 'app.js', at: 'app.js:3:i', valueBudget: 0, keep: true });
  const again = (question) => slice({ cwd, last: true, ...question });
  t.match(await again({ at: 'app.js:3:i', occurrence: 7 }), { criteria: [{ occurrence: 7, value: /\d/ }] });
  t.match(await again({ at: 'app.js:3:sum' }), { criteria: [{ occurrences: 50 }], warnings: [{ help: /\{ last \}/ }] });
  for (const question of [{ at: 'app.js:3:box.n' }, { at: 'app.js:3:sum', kind: 'data' }, { written: '50' }])
    t.match(await problemOf(again(question)), { code: 'not-in-trace' }, JSON.stringify(question));
});

t.test('the story of a saved trace can be followed', async (t) => {
  const cwd = project({ 'app.js': FEE });
  await run(cwd, 'run app.js --out t');
  const first = await slice({ cwd, trace: 't', at: 'app.js:9:total', keep: true });
  fs.rmSync(path.join(cwd, 't'));
  t.same(linesOf(await why({ cwd, entry: entryAt(first, 7) })), [7]);
});

const SUITE = {
  'lib.js': ['exports.twice = (n) => {', '  const result = n > 2 ? n + 2 : n * 2;', '  return result;', '};'],
  'lib.test.js': [
    "const [test, assert, { twice }] = [require('node:test'), require('node:assert'), require('./lib.js')];",
    "console.log('CHATTER');",
    "test('small', () => assert.equal(twice(1), 2));",
    "test('large', () => assert.equal(twice(3), 6));",
  ],
};

t.test('of a suite, it says which tests it has', async (t) => {
  const cwd = project(SUITE);
  const first = await run(cwd, 'slice -- node --test');
  t.match(first, { status: 0, stderr: /^$/ }, "the tests' output stays out of the way");
  const again = await slice({ cwd, last: true });
  t.same([await again.render('text'), again.warnings], [first.stdout, []]);
  t.match(await values({ cwd, last: true, at: 'lib.js:2:result' }), {
    occurrences: 1,
    warnings: [{ code: 'partial-recording', message: /only "large"/ }],
  });
  t.match(await run(cwd, 'diff --last'), { status: 2, stderr: /no such passing test[^]*in place of `--last`/ });

  const compared = await run(cwd, 'diff --verbose -- node --test');
  t.match(compared.stderr, 'CHATTER');
  t.equal((await run(cwd, 'diff --last')).stdout, compared.stdout);
});

t.test("the end of the tests' output shows if the run itself went wrong", async (t) => {
  const cwd = project({ ...SUITE, 'lib.js': ['exports.twice = (;'] });
  t.match(await run(cwd, 'locate --no-rerun -- node --test'), { stderr: /SyntaxError/ });
  t.match(await run(cwd, 'doctor -- node --test missing.js'), { stderr: /Could not find .*missing\.js/ });
});

t.test('a path starts from the folder of the question, not from that of the run', async (t) => {
  const code = (a) => [`const a = ${a};`, 'let r = 0;', 'if (a > 9)', '  r = 9;', 'exports.r = r;'];
  const root = project({ 'm.js': "require('./w.js'); require('./sub/w.js');", 'w.js': code(7), 'sub/w.js': code(1) });
  const questionsAbout = (file) => [
    { at: `${file}:5:r` },
    { whyNot: `${file}:4` },
    { predicate: `${file}:3` },
    { at: `${file}:5:r`, through: `${file}:3`, affectedBy: `${file}:1:a` },
  ];
  const filesOf = async (cwd, question) => [
    ...new Set((await slice({ cwd, last: true, ...question })).lines.map(({ file }) => file)),
  ];
  await slice({ cwd: root, program: 'm.js', at: 'w.js:5:r', keep: true });
  for (const [given, meant] of Object.entries({ 'w.js': 'sub/w.js', '../w.js': 'w.js' }))
    for (const question of questionsAbout(given))
      t.same(await filesOf(path.join(root, 'sub'), question), [meant], JSON.stringify(question));
});

t.test('an error outside any test shows, though a failed test explains the exit code', async (t) => {
  const late = "test('late', () => { setTimeout(() => { throw new Error('LATE BOOM'); }, 20); });";
  const cwd = project({ ...SUITE, 'lib.test.js': [...SUITE['lib.test.js'], late] });
  for (const question of ['slice', 'slice --at lib.js:2:result']) {
    const { stderr } = await run(cwd, `${question} -- node --test`);
    t.match(stderr, /LATE BOOM.*\n.*outside any test.*held back/, question);
    t.same(stderr.match(/LATE BOOM|CHATTER/g), ['LATE BOOM'], question);
  }
});

t.test('only a run that starts costs the last recording', SLOW, async (t) => {
  const cwd = project({ 'app.js': FEE, 'idle.js': '' });
  await keepFee(cwd);
  for (const typo of [
    'slice typo.js --at app.js:9',
    'slice app.js --at app.js:99',
    'slice --at app.js:9 -- ./typo',
    'diff -- ./typo',
    'diff app.js --inputs typo',
  ]) {
    t.match(await run(cwd, typo), { status: 2 }, typo);
    t.equal(await problemOf(why({ cwd, entry: 1 })), undefined, typo);
  }
  for (const unrecorded of ['diff -- node idle.js', 'slice --at app.js:9 -- node --version']) {
    await keepFee(cwd);
    await run(cwd, unrecorded);
    t.match(await problemOf(why({ cwd, entry: 1 })), { message: /not kept/ }, unrecorded);
  }
});

t.test('a saved trace is kept with all its tests, whichever was asked about', async (t) => {
  const cwd = project(SUITE);
  await run(cwd, 'run --out t -- node --test');
  const at = 'lib.js:2:result';
  t.match(await slice({ cwd, trace: 't', test: 'small', at, keep: true }), { criteria: [{ value: '2' }] });
  t.match(await why({ cwd, entry: 1 }), { criteria: [{ value: '2' }] });
  const other = await slice({ cwd, last: true, test: 'large', at });
  t.same([other.criteria[0].value, other.warnings], ['5', []]);
});

t.test('a link names its file, and a file that is gone still has its name', async (t) => {
  const cwd = project({ 'app.js': FEE });
  fs.symlinkSync('app.js', path.join(cwd, 'link.js'));
  await keepFee(cwd, { at: 'link.js:9:total' });
  const tip = { criteria: [{ file: 'app.js', value: '3' }] };
  t.match(await slice({ cwd, last: true, at: 'link.js:7:tip' }), tip);
  fs.rmSync(path.join(cwd, 'app.js'));
  t.match(await slice({ cwd, last: true, at: 'app.js:7:tip' }), tip);
});
