// What a story says did not happen. In each program, the last `console.log` prints the wrong value, and a comment that
// starts with `!` marks a line at which an omission is told, with its kind and a part of its detail. The marks are
// model-labelled.
import path from 'node:path';
import t from 'tap';
import { questionOf } from '../dist/commands/slice-options.js';
import { run, slice } from '../dist/index.js';
import { ask } from '../dist/slicer/question.js';
import { storyOf } from '../dist/slicer/story/story.js';
import { project } from './support/project.js';
import { runInRealm } from './support/realm.js';

const OMISSION = /^(?:no-return|late-write|no-await|used-up)$/;

const PROGRAMS = {
  'a function with no return': `
    function total(items) { //! no-return total ended with no \`return\` → undefined
      let sum = 0;
      for (const item of items) sum += item;
    }
    const wrong = total([1, 2]);
    console.log(wrong);`,
  'a branch that falls off the end, as an operand': `
    function fee(member) { //! no-return after the test at line 3
      if (member) return 1;
    }
    const wrong = 5 + fee(false);
    console.log(wrong);`,
  'a bare return': `
    function fee(member) { //! no-return a bare \`return\` (line 3)
      if (!member) return;
      return 1;
    }
    const wrong = fee(false);
    console.log(wrong);`,
  'an empty body': `
    function other() {}
    function fee() {} //! no-return fee ended
    const wrong = fee();
    console.log(wrong);`,
  'braces in map': `
    const wrong = [1, 2].map(
      (x) => { x * 2; }, //! no-return the function ended
    );
    console.log(wrong);`,
  'braces in filter': `
    const kept = [1, 2].filter(
      (x) => { x > 1; }, //! no-return the function ended
    );
    const wrong = kept.length;
    console.log(wrong);`,
  'a getter and a method': `
    class Cart {
      get size() { 1; } //! no-return size ended
      total() { this.sum = 1; } //! no-return total ended
    }
    const wrong = [new Cart().size, new Cart().total()];
    console.log(wrong);`,
  'an async function': `
    async function load() { await 1; } //! no-return load ended
    (async () => {
      const wrong = await load();
      console.log(wrong);
    })();`,
  'a test that never gives a result': `
    function isBig(x) { x > 1; } //! no-return isBig ended
    let wrong = 0;
    if (isBig(2)) wrong++;
    console.log(wrong);`,
  'a search that may find nothing, with a fallback': `
    function find(x) { if (x > 5) return x; }
    const wrong = find(1) || 7;
    console.log(wrong);`,

  'a push from an async callback': `
    const prices = [];
    [1, 2].forEach(async (id) => {
      prices.push(await id); //! late-write line 6 had read \`prices.length\` as 0; started at line 3
    });
    const wrong = prices.length;
    console.log(wrong);`,
  'a loop over what is still empty': `
    const prices = [];
    Promise.resolve(1).then((x) => prices.push(x)); //! late-write had read \`prices\` as []
    let wrong = 0;
    for (const price of prices) wrong += price;
    console.log(wrong);`,
  'a list that is returned too early': `
    function load() {
      const prices = [];
      Promise.resolve(1).then((x) => prices.push(x)); //! late-write as []
      return { prices };
    }
    const wrong = load();
    console.log(wrong);`,
  'a variable that a then sets': `
    function load(x) {
      let status = 'idle';
      Promise.resolve().then(() => (status = x)); //! late-write wrote "b" only after line 5 had read \`status\` as "idle"
      return status;
    }
    load('a');
    const wrong = load('b');
    console.log(wrong);`,
  'a property that a constructor does not wait for': `
    class Store {
      constructor() { this.ready = false; this.load(); }
      async load() {
        await 1;
        this.ready = true; //! late-write wrote true
      }
    }
    const wrong = new Store().ready ? 1 : 2;
    console.log(wrong);`,
  'a property at the end of a path': `
    const [key, app] = ['state', { state: { list: [] } }];
    Promise.resolve().then(() => {
      app[key].other = 1;
      app[key].name = 'a'; //! late-write \`app.state.name\` as undefined
      app.state.list.push(1); //! late-write \`app.state.list\` as []
    });
    const wrong = [app.state.name, app.state.list.join(), app.other];
    console.log(wrong);`,
  'a list that is replaced': `
    let users = [];
    Promise.resolve([1]).then((loaded) => (users = loaded)); //! late-write had read \`users\` as []
    const wrong = users.join();
    console.log(wrong);`,
  'one key of a Map': `
    const users = new Map();
    Promise.resolve().then(() => {
      users.set('a', 1);
      users.set('b', 2); //! late-write as Map {}
    });
    const wrong = users.get('b');
    console.log(wrong);`,
  'a variable and a property that are still unset': `
    const config = {};
    const wrong = [rate * 2, config.fee];
    var rate = 3; //! late-write wrote 3 only after line 3 had read \`rate\`
    config.fee = 1; //! late-write as undefined
    config.fee = 2;
    console.log(wrong);`,
  'work that never finishes': `
    const never = new Promise(() => {});
    let status = 'idle';
    never.then(() => {
      status = 'done'; //! late-write never ran: line 16 had read \`status\`
    });
    class Store {
      items = [];
      async load(id) {
        const item = await never;
        this.items.push(item); //! late-write started at line 15 was unfinished
      }
    }
    const store = new Store();
    store.load(1);
    const wrong = status + store.items.length;
    console.log(wrong);`,
  'the same name and key elsewhere': `
    const [mine, other] = [{}, {}];
    function make() { let n; return { get: () => n, set: () => { n = 1; } }; }
    const [a, b] = [make(), make()];
    Promise.resolve().then(() => { other.k = 1; mine.j = 1; b.set(); });
    new Promise(() => {}).then(() => { other.k = 2; let n; n = 2; });
    const wrong = [mine.k, a.get()];
    console.log(wrong);`,
  'later rounds, resets and filled caches': `
    const cache = {};
    function cached(key) {
      const known = cache[key];
      if (known === undefined) cache[key] = 1;
      return known;
    }
    (async () => {
      let sum = 0;
      for (const x of [1, 2]) sum += await x;
      const wrong = [sum, cached('a')];
      await 1;
      sum = 0;
      console.log(wrong);
    })();`,

  'a property of a promise': `
    async function load() { return { name: 'a' }; }
    const user = load(); //! no-await \`load()\` is not awaited → Promise, so \`user.name\` is undefined (line 4)
    const wrong = user.name;
    console.log(wrong);`,
  'a promise as an operand': `
    const price = async (id) => id;
    const wrong = price(1) * 2; //! no-await is NaN
    console.log(wrong);`,
  'a promise from a plain function': `
    const price = (id) => Promise.resolve(id);
    const net = price(1); //! no-await \`price(1)\`
    const wrong = net > 0;
    console.log(wrong);`,
  'a promise as a condition': `
    async function isAllowed(user) { return user.admin; }
    let wrong = 'in';
    if (!isAllowed({})) wrong = 'out'; //! no-await counts as true
    console.log(wrong);`,
  'an async callback of filter': `
    const kept = [1, 2].filter(async (x) => x > 1); //! no-await async callback
    const wrong = kept.length;
    console.log(wrong);`,
  'promises that are known to be promises': `
    const load = async (id) => id;
    const [running, box] = [load(1), {}];
    box.pending = running;
    const result = load(2);
    const wrong = [box.pending ? 1 : 0, running === box.pending, result && typeof result.then];
    console.log(wrong);`,

  'a generator that is spread twice': `
    function* ids() { yield 1; }
    const all = ids();
    const count = [...all].length; //! used-up so \`...all\` gets nothing (line 5)
    const wrong = [...all];
    console.log(wrong);`,
  'a loop over a used iterator': `
    const all = new Set([1]).values();
    Array.from(all); //! used-up (line 5)
    let wrong = 0;
    for (const x of all) wrong += x;
    console.log(wrong);`,
  'next after the end': `
    const all = [1].values();
    for (const x of all); //! used-up \`all.next()\`
    const wrong = all.next().value;
    console.log(wrong);`,
  'iterators that are empty, fresh or simply finished': `
    function* ids(n) { if (n) yield n; }
    const [none, one] = [ids(0), ids(1)];
    [...none, ...ids(2)];
    one.next();
    const wrong = [[...none], [...ids(2)], one.next().value];
    console.log(wrong);`,
};

/** Each test fails, but for the last. */
const SUITE = `
  const assert = require('node:assert');
  const { afterEach, test } = require('node:test');
  const price = async (id) => id;
  function user(id) { //! no-return user ended
    if (id > 5) return { name: 'a' };
  }
  const events = new (require('node:events'))();
  let [shared, isClosed] = [[], false];
  afterEach(() => { shared.length = 0; shared = []; });
  test('compares a promise', () => {
    const net = price(1); //! no-await the assertion compares a promise
    assert.equal(net, 1);
  });
  test('compares a list of promises', () => {
    const all = [1].map(price); //! no-await compares a promise with [1]
    assert.deepStrictEqual(all, [1]);
  });
  test('calls a method of a promise', () => {
    price([]).map(String); //! no-await .map\` is undefined
  });
  test('reads a property of nothing', () => user(1).name);
  test('throws before a timer', () => {
    const store = {};
    setTimeout(() => (store.items = [1])); //! late-write had read \`store.items\` as undefined
    assert.equal(store.items.length, 1);
  });
  test('is reset afterwards', () => assert.equal(shared.length, 1));
  test('is closed afterwards', (t) => {
    events.on('close', () => (isClosed = true));
    t.after(() => setImmediate(events.emit.bind(events, 'close')));
    assert.equal(isClosed ? 1 : 2, 3);
  });
  test('writes there again', () => void shared.push(1));`;

function check(t, text, entries) {
  const told = entries.filter(({ kind }) => OMISSION.test(kind)).sort((a, b) => a.line - b.line);
  const wanted = text.split('\n').flatMap((code, i) => {
    const [, kind, detail] = /\/\/! (\S+) (.*)/.exec(code) ?? [];
    return kind === undefined ? [] : { line: i + 1, kind, detail };
  });
  t.equal(told.length, wanted.length, 'no other is told', { told });
  t.match(told, wanted);
}

for (const [name, text] of Object.entries(PROGRAMS)) {
  await t.test(name, async (t) => {
    const at = `app.js:${text.split('\n').findLastIndex((line) => line.includes('console.log')) + 1}:wrong`;
    const { recording } = await runInRealm('app.js', text);
    const { slicing } = ask(recording, await questionOf({ at }, recording.cwd, (file) => file));
    check(t, text, storyOf(slicing).entries);
  });
}

await t.test('failing tests', async (t) => {
  const cwd = project({ 'app.test.js': SUITE });
  const trace = path.join(cwd, 'run.trace');
  await run({ cwd, command: ['node', 'app.test.js'], out: trace, output: 'ignore' });
  const entries = [];
  for (const [, test] of [...SUITE.matchAll(/test\('(.*?)'/g)].slice(0, -1))
    entries.push(...(await slice({ cwd, trace, test })).story);
  check(t, SUITE, entries);
});
