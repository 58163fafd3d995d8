// A value that comes back from a store is matched with an equal one that went in, and the answer says that this is a guess.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { parseSql } from '../dist/analysis/stores/sql.js';
import { Store } from '../dist/analysis/stores/store.js';
import { run, slice } from '../dist/index.js';
import { openRecording } from '../dist/runners/recordings.js';
import { marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { lacksNode, nodeFolder } from './support/packages.js';
import { project, ROOT } from './support/project.js';
import { sliceOf } from './support/realm.js';
import { startRedis } from './support/redis.js';
import { SLOW } from './support/thorough.js';
import { lacks } from './support/tools.js';

const MATCHED = 'a store, matched by value';

/** Checks the scenes of `app.mjs`. `//? EXPR` is on the line that reads the store. */
async function checkScenes(t, files, options) {
  const cwd = project(files);
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  t.has(await run({ cwd, out: 'a.trace', output: 'ignore', ...options }), { exitCode: 0 });
  const recording = await openRecording(cwd, 'a.trace');
  const marks = marksOf({ 'app.mjs': files['app.mjs'] });
  for (const { place, expression, scene } of marks.filter(({ sign }) => sign === '?')) {
    const found = await sliceOf(recording, { at: `${place}:${expression}` });
    const own = marks.filter((mark) => mark.scene === scene);
    t.same(mismatches(own, found), NO_MISMATCH, expression);
    const isHere = ({ file, line }) => `${file}:${line}` === place;
    const isMatched = own.some(({ sign }) => sign === '+');
    t.equal(found.incomplete.find(isHere).reason === MATCHED, isMatched, `${expression} is incomplete`);
    t.equal(
      found.approximate.some((each) => isHere(each) && each.matchedByValue),
      isMatched,
      `${expression} is approximate`,
    );
  }
  return cwd;
}

// It answers each query with the rows that it was last told to, which no approximation can reach.
const DRIVER = `let rows = [];
export function query(sql, values, done) {
  if (sql.startsWith('ANSWER')) rows = JSON.parse(sql.slice(6));
  if (done === undefined) return structuredClone(rows);
  setImmediate(done, null, structuredClone(rows));
}`;

const ROWS = `import { query } from './vendor/db.mjs';
const answer = (rows) => query('ANSWER' + rows);

{
  const teaQty = 2 - 1; //+
  const cakeQty = 3 - 2; //-
  query('INSERT INTO items (name, qty) VALUES (?, ?)', ['tea', teaQty]);
  query('INSERT INTO items (name, qty) VALUES (?, ?)', ['cake', cakeQty]);
  answer('[{"name": "tea", "qty": 1}]');
  const [{ qty }] = query('SELECT * FROM items'); //? qty
}

{
  const price = 5 * 50; //+
  const weight = 500 / 2; //-
  query('INSERT INTO parcels (weight, unit_price) VALUES ($2, $1)', [price, weight]);
  answer('[{"unitPrice": "250.00", "weight": 250}]');
  const [{ unitPrice }] = query('SELECT * FROM parcels'); //? unitPrice
}

{
  const stale = 80 + 1; //-
  const level = 80 + 2; //+
  query('INSERT INTO tanks (id, level) VALUES (?, ?)', [17, stale]);
  query('UPDATE tanks SET level = ' + level + ' WHERE id = 17');
  answer('[{"id": 17, "level": 82}]');
  const [{ level: read }] = query('SELECT * FROM tanks'); //? read
}

{
  const isActive = 1 < 2; //-
  query('INSERT INTO users (login, active) VALUES (?, ?)', ['ann', isActive]);
  answer('[{"count": 1}]');
  const [{ count }] = query('SELECT count(*) AS count FROM users'); //? count
}

{
  const city = 'Os' + 'lo'; //+
  query('INSERT INTO shops VALUES (:city)', { city });
  answer('[{"city": "Oslo"}]');
  const shop = await new Promise((done) => query('SELECT * FROM shops', [], (_, rows) => done(rows[0].city))); //? shop
}
`;

t.test('a row is matched by its columns and by its other values', async (t) => {
  const files = { 'vendor/db.mjs': DRIVER, 'app.mjs': ROWS };
  const cwd = await checkScenes(t, files, { program: 'app.mjs', exclude: ['vendor'] });
  const { story } = await slice({ cwd, trace: 'a.trace', at: 'app.mjs:18:unitPrice' });
  t.has(
    story.find(({ line }) => line === 18),
    { through: MATCHED },
  );
  t.ok(story.some(({ line }) => line === 14));
});

t.test('the values of a statement are given their columns', async (t) => {
  t.strictSame(
    parseSql(`insert into "t" ("a", b) values ('it''s', lower(?)), (-1.5, ?) on conflict do update set b = true`),
    {
      isQuery: false,
      operands: [
        { column: 'a', row: 0, literal: "it's" },
        { column: 'b', row: 0, parameter: 0 },
        { column: 'a', row: 1, literal: '-1.5' },
        { column: 'b', row: 1, parameter: 1 },
        { column: 'b', row: 2, literal: '1' },
      ],
    },
  );
  t.equal(parseSql('Select a size'), undefined);
});

const SQLITE = `import { DatabaseSync } from 'node:sqlite';
const db = new DatabaseSync(':memory:');
db.exec('CREATE TABLE items (id INTEGER, price INTEGER)');
const insert = () => db.prepare('INSERT INTO items (id, price) VALUES (?, ?)');
const tea = 40 * 11; //+
const cake = 20 * 22; //-
insert().run(17, tea);
insert().run(18, cake);
const { price } = db.prepare('SELECT price FROM items WHERE id = ?').get(17); //? price
`;

t.test('node:sqlite', { skip: SLOW.skip || lacksNode(22) }, async (t) => {
  await checkScenes(t, { 'app.mjs': SQLITE }, { command: [path.join(nodeFolder(22), 'node'), 'app.mjs'] });
});

const cached = (url) => `import Redis from 'ioredis';
const redis = new Redis('${url}');
const total = 40 * 9; //+
await redis.hset('order:1', 'total', total);
const read = await redis.hget('order:1', 'total'); //? read
redis.disconnect();
`;

t.test('Redis, behind a driver that is traced', { skip: SLOW.skip || lacks('redis-server') }, async (t) => {
  const redis = await startRedis('for the test');
  t.teardown(redis.kill);
  const files = { 'app.mjs': cached(redis.url) };
  await checkScenes(t, files, { program: 'app.mjs' });
});

t.test('a store forgets its oldest values', async (t) => {
  const store = new Store();
  const field = (n) => ({ name: 'id', text: `item ${n}`, origin: n + 2 });
  const sourcesOf = (n) => {
    const found = [];
    store.match([field(n)], [], 0, (_, origin) => found.push(origin));
    return found;
  };
  for (let n = 0; n < 70_000; n++) store.put([[field(n)]], n + 1);
  t.strictSame([sourcesOf(0), sourcesOf(40_000)], [[], [40_002]]);
});
