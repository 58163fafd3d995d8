// A slice names each place where it stops at something that is not traced, and stays quiet where it does not.
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { project } from './support/project.js';

const FILES = {
  'node_modules/counter/index.js': [
    'let count = 0;',
    'exports.add = (more) => void (count += more);',
    'exports.total = () => count;',
    'exports.later = (file) => setImmediate(() => require(file).handle(7));',
  ],
  'rates.json': '{ "vat": 20 }',
  'vendor/tax.mjs': ['export const RATE = 3;', 'export const taxOf = (net) => net / RATE;'],
  'vendor/worker.mjs': [
    "import { parentPort, Worker } from 'node:worker_threads';",
    "new Worker('./given.mjs', { workerData: 1 });",
    'parentPort.postMessage(1);',
  ],
  'given.mjs': ["import { workerData } from 'node:worker_threads';", 'const next = workerData + 1;'],
  'vendor/fee.cjs': ['exports.FEE = 2;'],
  'handler.cjs': ['exports.handle = (given) => {', '  const doubled = given * 2;', '};'],
  'worker.mjs': [
    "import { parentPort, workerData } from 'node:worker_threads';",
    'const next = workerData + 1;',
    'parentPort.postMessage(next);',
  ],
};

const HEAD = [
  "import { execFileSync } from 'node:child_process';",
  "import { createHash } from 'node:crypto';",
  "import { EventEmitter, once } from 'node:events';",
  "import fs from 'node:fs';",
  "import { createServer } from 'node:http';",
  "import { createRequire } from 'node:module';",
  "import { Readable } from 'node:stream';",
  "import { setTimeout as sleep } from 'node:timers/promises';",
  "import { Worker } from 'node:worker_threads';",
  "import { gunzipSync, gzipSync } from 'node:zlib';",
  "import counter from 'counter';",
  "import * as tax from './vendor/tax.mjs';",
  "import { RATE, taxOf } from './vendor/tax.mjs';",
  'const require = createRequire(import.meta.url);',
  "counter.later(require.resolve('./handler.cjs'));",
  "const server = createServer((_, response) => response.end('5'));",
  "await once(server.listen(0, '127.0.0.1'), 'listening');",
];

/** Each expression, with the reason that its own line must give. */
const EXPRESSIONS = [
  ['(counter.add(2), counter.total())', 'code that is not traced'],
  ['[1].map(counter.total)', 'code that is not traced'],
  ['taxOf(6)', 'a file that is not traced'],
  ['RATE', 'a file that is not traced'],
  ['tax.RATE', 'a file that is not traced'],
  ["require('./vendor/fee.cjs').FEE", 'a file that is not traced'],
  ["require('./rates.json').vat", 'a file that is not traced'],
  ["fs.readFileSync('rates.json', 'utf8')", 'the file system'],
  ["await new Promise((done) => fs.readFile('rates.json', (_, text) => done(text)))", 'the file system'],
  ["execFileSync(process.execPath, ['-p', '1'])", 'another process'],
  ["await new Promise((done) => new Worker('./worker.mjs', { workerData: 1 }).on('message', done))"],
  ["await new Promise((done) => new Worker('./vendor/worker.mjs').on('message', done))", 'another thread'],
  ['await (await fetch(`http://127.0.0.1:${server.address().port}`)).text()'],
  ["await Readable.from(['a']).flatMap((item) => new Set(item)).toArray()", 'a stream or an event'],
  ["await new Promise((done) => Readable.from(['a']).on('data', (item) => done(item)))"],
  ['new AbortController().signal.aborted'],
  ['Math.max(...[1, 2].map((n) => n * 2))'],
  ["new URL('https://a.example/?q=1').searchParams.get('q')"],
  ["[...new URLSearchParams('a=1')]"],
  ["createHash('sha1').update('a').digest('hex')"],
  ["gunzipSync(gzipSync('a')).toString()"],
  ["new TextDecoder().decode(Buffer.from('a'))"],
  ['await sleep(1, 4)'],
  ["await new Promise((done) => new EventEmitter().on('a', (item) => done(item)).emit('a', 1))"],
];

const cwd = project({
  ...FILES,
  'app.mjs': [
    ...HEAD,
    ...EXPRESSIONS.map(([code], i) => `const v${i} = ${code};`),
    'server.close().closeAllConnections();',
  ],
});
const tracing = { cwd, program: 'app.mjs', exclude: ['vendor', 'node_modules'], output: 'ignore' };
const saved = (at, more) => slice({ cwd, trace: 'a.trace', at, ...more });
const placeOf = (i) => `app.mjs:${HEAD.length + i + 1}:v${i}`;
t.match(await run({ ...tracing, out: 'a.trace' }), { exitCode: 0 });

t.test('each kind of boundary is named, and a pure built-in is none', async (t) => {
  for (const [i, [code, reason]] of EXPRESSIONS.entries()) {
    const { incomplete } = await saved(placeOf(i));
    if (reason === undefined) t.strictSame(incomplete, [], code);
    else t.has(incomplete[0], { file: 'app.mjs', line: HEAD.length + i + 1, reason }, code);
  }
  t.has((await saved('given.mjs:2:next')).incomplete, [{ line: 2, reason: 'another thread', name: 'workerData' }]);
  t.has((await saved('handler.cjs:2:doubled')).incomplete, [{ reason: 'a caller that is not traced' }]);
});

t.test('a run that keeps no values names the same places', async (t) => {
  const at = [...EXPRESSIONS.keys()].map(placeOf);
  const places = ({ incomplete }) => incomplete.map(({ line, reason }) => `${line} ${reason}`).sort();
  t.strictSame(places(await slice({ ...tracing, at, valueBudget: 0 })), places(await saved(at)));
});

t.test('the text says that causes may be missing, in a few rows', async (t) => {
  const text = await (await saved(placeOf(0))).render('text');
  t.match(text, /incomplete: causes may be missing.*\n {2}code that is not traced: counter.total at app.mjs:18/);
  t.notMatch(text, 'approximate');
  t.match(await (await saved(placeOf(0))).render('dot'), 'causes may be missing');

  const all = await (await saved([...EXPRESSIONS.keys()].map(placeOf))).render('text', { lines: true });
  t.match(all, /incomplete: causes may be missing.*\n( {2}.*\n){2,5}`--format json` lists \d+ more/);
  t.notMatch(await (await saved(placeOf(16))).render('text'), 'missing');
});

t.test('a package that is folded is no boundary', async (t) => {
  const { incomplete } = await slice({ ...tracing, at: placeOf(0), exclude: ['vendor'] });
  t.strictSame(incomplete, []);
});
