// Slices that pass from one thread or process to another, or through a file. The scenes check which lines they hold.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { open, run, slice, why } from '../dist/index.js';
import { openRecording } from '../dist/runners/recordings.js';
import { concatenated, extended } from '../dist/trace/links/digest.js';
import { placesOf, project, ROOT } from './support/project.js';

const TO_AND_FRO = {
  'main.cjs': [
    "const child = require('node:child_process').fork('child.cjs');",
    'const net = 40 + 60;',
    'child.send({ net });',
    "child.on('message', ({ gross }) => {",
    '  const due = gross + 5;',
    '  child.disconnect();',
    '});',
  ],
  'child.cjs': [
    "process.on('message', ({ net }) => {",
    '  const gross = net * 1.2;',
    '  process.send({ gross });',
    '});',
  ],
};
const DUE = ['child.cjs:2', 'child.cjs:3', 'main.cjs:2', 'main.cjs:3', 'main.cjs:5'];
const holds = (t, answer, places, message) =>
  t.strictSame(
    places.filter((place) => placesOf(answer).includes(place)),
    places,
    message,
  );

t.test('every view of a slice goes to the child and back', async (t) => {
  const cwd = project(TO_AND_FRO);
  process.env.WHYSLICE_CACHE = path.join(project({}), 'cache');
  t.teardown(() => (process.env.WHYSLICE_CACHE = 'off'));
  const due = await slice({ cwd, program: 'main.cjs', at: 'main.cjs:5:due', narrate: true, keep: true });
  holds(t, due, DUE);
  t.strictSame([due.incomplete, due.approximate], [[], []]);
  const values = due.story.filter(({ code }) => code.startsWith('const') && !code.includes('fork'));
  t.strictSame(
    values.map(({ detail, elsewhere }) => [detail.split(' ').at(-1), elsewhere]),
    [
      ['125', undefined],
      ['120', 'process'],
      ['100', undefined],
    ],
  );
  t.match(due.narration.map(({ text }) => text).join('\n'), /Line 4 used .*which line 3 of child.cjs/);

  for (const nodes of ['statement', 'step']) {
    const graph = due.graph({ nodes });
    const timeOf = (file, line) =>
      graph
        .nodes()
        .map((name) => graph.node(name))
        .find((node) => node.file === file && node.line === line).time;
    t.ok(timeOf('main.cjs', 2) < timeOf('child.cjs', 2) && timeOf('child.cjs', 2) < timeOf('main.cjs', 5), nodes);
  }

  const further = await why({ cwd, entry: due.story.indexOf(values[1]) + 1 });
  t.match(further.criteria, [{ file: 'child.cjs', value: '120' }]);
  holds(t, further, ['main.cjs:2']);
});

t.test('a saved trace of version 2 has its links', async (t) => {
  const due = await slice({ cwd: ROOT, trace: 'test/formats/version-2.trace', at: 'main.cjs:5:due' });
  holds(t, due, DUE);
  t.strictSame(due.incomplete, []);
});

const OTHER_MEANS = 'execSync("printf 43 > a.txt")';
/** Each expression, with the reason why its slice must stop. */
const STOPS = [
  [`(fs.writeFileSync('a.txt', '42'), ${OTHER_MEANS}, read('a.txt'))`, 'the file system'],
  ["read('old.txt')", 'the file system'],
  ["(fs.appendFileSync('old.txt', 'more'), read('old.txt'))", 'the file system'],
  ["(fs.writeFileSync('b.txt', 'long'), fs.truncateSync('b.txt', 2), read('b.txt'))", 'the file system'],
  [
    "(fs.writeFileSync('c.txt', 'old'), fs.renameSync('c.txt', 'd.txt'), fs.appendFileSync('c.txt', 'new'), read('c.txt'))",
    'the file system',
  ],
  ["await fs.promises.readFile('none.txt').catch((error) => error.code)", 'the file system'],
  [
    "await (async () => { try { await fs.promises.readFile('none.txt'); } catch (error) { return error.code; } })()",
    'the file system',
  ],
  [
    "await (async () => { try { await fs.promises.writeFile('no/a', ''); } catch (error) { return error.code; } })()",
    'the file system',
  ],
  ["execSync('echo 1').toString()", 'another process'],
  ['execSync(`echo 1; "${node}" print.cjs`).toString()', 'another process'],
  ["spawnSync(node, ['quiet.cjs']).stdout", 'another process'],
  ["spawnSync(node, ['quiet.cjs']).status", 'another process'],
  ["(await once(new Worker('./shared.cjs'), 'message'))[0].cells[0]", 'another thread'],
  ["(await once(new Worker('./getter.cjs'), 'message'))[0].late", 'another thread'],
  ["(await once(new Worker('./excluded.cjs'), 'message'))[0]", 'another thread'],
  ["(await once(new Worker('./forwards.cjs'), 'message'))[0]", 'a file that is not traced'],
];

t.test('where the other end is not known, the slice says so', async (t) => {
  const head = [
    "import { execSync, spawnSync } from 'node:child_process';",
    "import { once } from 'node:events';",
    "import fs from 'node:fs';",
    "import { Worker } from 'node:worker_threads';",
    "const [node, read] = [process.execPath, (file) => fs.readFileSync(file, 'utf8')];",
  ];
  const post = (code) => `require('node:worker_threads').parentPort.postMessage(${code});`;
  const cwd = project({
    'old.txt': 'old',
    'print.cjs': ['console.log(2);'],
    'quiet.cjs': ['if (process.argv[2]) process.exit(1);'],
    'shared.cjs': [post('{ cells: new Int32Array(new SharedArrayBuffer(4)) }')],
    'getter.cjs': [post('{ get late() { return 1; } }')],
    'excluded.cjs': [post('1')],
    'rate.json': '3',
    'forwards.cjs': [post("require('./rate.json')")],
    'app.mjs': [
      ...head,
      ...STOPS.map(([code], i) => `const v${i} = ${code};`),
      'const sent = 1;',
      "fs.writeFileSync('unread.txt', `${sent}`);",
    ],
  });
  t.match(await run({ cwd, program: 'app.mjs', exclude: ['excluded.cjs'], out: 'a.trace' }), { exitCode: 0 });
  const saved = await open({ cwd, trace: 'a.trace' });
  for (const [i, [code, reason]] of STOPS.entries()) {
    const { incomplete } = await saved.slice({ at: `app.mjs:${head.length + i + 1}:v${i}` });
    t.strictSame([...new Set(incomplete.map((each) => each.reason))], [reason], code);
  }
  const line = head.length + STOPS.length + 1;
  const effects = await saved.slice({ at: `app.mjs:${line}:sent`, direction: 'forward' });
  t.has(effects.incomplete, [{ line: line + 1, reason: 'the file system' }], 'a write that nothing has read');
});

t.test('a secret gets no digest, and its message is still followed', async (t) => {
  const cwd = project({
    'app.cjs': [
      'const { port1, port2 } = new MessageChannel();',
      'const copy = { ...process.env };',
      'port1.postMessage(copy);',
      "const { message } = require('node:worker_threads').receiveMessageOnPort(port2);",
      "require('node:fs').writeFileSync('env.json', JSON.stringify(copy));",
      "const variable = Object.keys(copy).find((name) => name.endsWith('_PIN'));",
    ],
  });
  process.env.WHYSLICE_TEST_PIN = '4711';
  t.teardown(() => delete process.env.WHYSLICE_TEST_PIN);
  await run({ cwd, program: 'app.cjs', out: 'a.trace' });
  const [stream] = openRecording(cwd, 'a.trace').streams;
  const notes = ['send', 'receive', 'write']
    .flatMap((type) => stream.notesOf(type))
    .filter(({ length }) => length !== 0);
  t.strictSame(
    notes.map(({ type, digest }) => [type, digest]),
    ['send', 'receive', 'write'].map((type) => [type, undefined]),
  );
  t.notOk(fs.readFileSync(path.join(cwd, 'a.trace')).includes('TEST_PIN'));
  holds(t, await slice({ cwd, trace: 'a.trace', at: 'app.cjs:4:message' }), ['app.cjs:2', 'app.cjs:3']);
});

t.test('a digest does not depend on where a text is cut', async (t) => {
  const digestOf = (text) => Buffer.from(text).reduce(extended, 0);
  const text = 'a text of more than a few bytes'.repeat(9);
  for (const at of [0, 1, 100, text.length])
    t.equal(concatenated(digestOf(text.slice(0, at)), digestOf(text.slice(at)), text.length - at), digestOf(text));
});
