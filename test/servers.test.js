// The moving window, and slices from output.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { run, slice, values } from '../dist/index.js';
import { linesOf, project, whyslice } from './support/project.js';
import { openShop } from './support/shop.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

t.test('a wrong field of a response leads to the request that spoilt the cache', async (t) => {
  const shop = await openShop('200MB');
  t.teardown(shop.close);
  const ask = (written, field) => slice({ cwd: shop.cwd, trace: 't', written, field });
  await shop.get('/items/tea');
  await Promise.all(['/quote/pot', '/quote/tea?coupon=1', '/quote/pot'].map(shop.get));
  t.same(await shop.get('/items/tea'), { label: 'TEA', offer: { price: 20 } });
  await shop.snapshot();

  const price = await ask('TEA', 'offer.price');
  t.match(price.criteria, [{ line: 21, value: '20', output: 'response', request: { number: 5 } }]);
  t.same(
    price.requests.map(({ name }) => name),
    ['GET /items/tea', 'GET /quote/tea?coupon=1', 'GET /items/tea'],
  );
  t.ok(linesOf(price.requests[1]).includes(15), 'the request is known after an await, among others');
  t.notOk(linesOf(price).includes(20));
  t.same(price.warnings, []);
  t.match(await price.render('text'), /#\d GET \/quote\/tea\?coupon=1 ran server.cjs:.*15/);
  t.match(await price.render('dot'), '[#5]');
  const label = linesOf(await ask('TEA', '/label'));
  t.ok(label.includes(20) && !label.includes(15));
  await t.rejects(ask('TEA', 'offer.prize'), { problem: { code: 'no-such-field', help: /`price`/ } });
  await t.rejects(ask('COFFEE'), { problem: { code: 'no-such-output' } });

  t.match(await shop.get('/items/pot'), { label: 'POT' }, 'the server has run on');
  await shop.close();
  t.match((await ask('POT', 'offer.price')).criteria, [{ value: '60' }], 'its end is saved too');
  t.ok(fs.existsSync(path.join(shop.cwd, 't.1')), 'beside the snapshot');
  t.same(fs.readdirSync(shop.temporary), ['package.json']);
});

t.test('what is older than the window is named, and start-up is kept', SLOW, async (t) => {
  const shop = await openShop('2MB');
  t.teardown(shop.close);
  await shop.get('/items/tea');
  for (const route of ['/primes/2000', '/quote/tea?coupon=1', '/primes/6000', '/items/tea']) await shop.get(route);
  await shop.snapshot();
  t.ok(fs.statSync(path.join(shop.cwd, 't')).size < 3e6);
  const { stdout, stderr } = await whyslice(
    shop.cwd,
    'slice',
    '--trace',
    't',
    '--output',
    'TEA',
    '--field',
    'offer.price',
  );
  t.match(stdout, /older than the window:.*\n +the value of `item.price` at server.cjs:21/);
  t.match(stdout, 'const cache = new Map()');
  t.match(stderr, 'a larger `--keep-last`');
  const label = await slice({ cwd: shop.cwd, trace: 't', written: 'TEA', field: 'label' });
  t.equal(label.expired, undefined);
  t.ok(linesOf(label).includes(3));
});

const LOOP = [
  'const sessions = new Map();',
  'const early = { rate: 3 };',
  'let middle;',
  'for (let i = 0; i < 60000; i++) {',
  '  sessions.set(i, { id: `s${i}` });',
  '  sessions.delete(i - 2);',
  '  if (i === 30000) middle = i;',
  '}',
  'const last = sessions.get(59999);',
  'const fresh = last.id + early.rate;',
  'const gone = sessions.has(7);',
  'console.log(JSON.stringify({ fresh, middle, gone }));',
];

t.test('a window has the values and the lines of a whole trace, as far as it reaches', async (t) => {
  const cwd = project({ 'app.js': LOOP });
  await run({ cwd, program: 'app.js', out: 'whole', output: 'ignore' });
  await run({ cwd, program: 'app.js', out: 'window', keepLast: 1e6, output: 'ignore' });
  const both = (field) => Promise.all(['whole', 'window'].map((trace) => slice({ cwd, trace, written: '{', field })));
  const [whole, window] = await both('fresh');
  t.same(linesOf(window), linesOf(whole));
  t.match((await values({ cwd, trace: 'window', at: 'app.js:9:last' })).values, [{ value: '{ id: "s59999" }' }]);
  for (const field of ['middle', 'gone']) {
    const [all, part] = await both(field);
    t.equal(all.expired, undefined);
    t.match(part.warnings, [{ code: 'older-than-window' }], field);
  }
});

t.test('a saved window of version 1 opens', async (t) => {
  const cwd = project({ t: fs.readFileSync(path.join(import.meta.dirname, 'formats/version-1-window.trace')) });
  const found = await slice({ cwd, trace: 't', written: 'TEA', field: 'offer.price' });
  t.match(found, {
    criteria: [{ value: '20', request: { name: 'GET /items/tea' } }],
    expired: [{ line: 8 }, { line: 21 }],
  });
});

t.test('standard output, in a live run', async (t) => {
  const cwd = project({
    'app.js': [
      'const net = 10;',
      "const name = 'Ada';",
      'console.log(`Total: ${net * 2}`);',
      'console.log({ name, sums: [net, 1] });',
      'process.stdout.write(Buffer.from(name.toUpperCase()));',
    ],
  });
  const ask = (written, field) => slice({ cwd, program: 'app.js', written, field, output: 'ignore' });
  const total = await ask('Total');
  t.same(linesOf(total), [1, 3]);
  t.match(await total.render('text'), 'Why does app.js:3 write "Total: 20"?');
  t.same(linesOf(await ask('sums', 'sums[0]')), [1, 4]);
  t.same(linesOf(await ask('ADA')), [2, 5]);
});

t.test('a window needs a file, and a size within its limits', async (t) => {
  const cwd = project({ 'app.js': '' });
  t.match(await whyslice(cwd, 'run', 'app.js', '--keep-last', '9MB'), { status: 2, stderr: /--out/ });
  t.match(await whyslice(cwd, 'run', 'app.js', '--out', 't', '--keep-last', '9kB'), { status: 2, stderr: /1MB to/ });
  t.match(await whyslice(cwd, 'run', 'app.js', '--out', 't', '--keep-last', 'much'), { status: 2, stderr: /200MB/ });
});
