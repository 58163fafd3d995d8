import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { basket, RUNNERS } from './support/basket.js';
import { debuggerIn, valuesOf } from './support/debugger.js';
import { project, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const CART = {
  'rate.mjs': ['export const RATE = 2;', 'export const taxed = (price) => price * RATE;'],
  'cart.mjs': [
    "import { RATE, taxed } from './rate.mjs';",
    'class Cart {',
    '  #count = 0;',
    '  constructor() {',
    '    this.items = [];',
    '  }',
    '  add(name, price) {',
    '    this.#count++;',
    '    this.items.push({ name, price: taxed(price) });',
    '    return this.#count;',
    '  }',
    '}',
    '',
    'const cart = new Cart();',
    'let total = RATE;',
    'for (const price of [10, 20, 30]) {',
    "  cart.add('item ' + price, price);",
    '  total += price;',
    "  console.log('so far', total);",
    '}',
    'cart.items[0].price = 0;',
    "const notes = { long: 'x'.repeat(300), seen: new Map([['a', 1]]), all: [...Array(250).keys()], cut: 'x'.repeat(99).split('') };",
    'const label = total > 100',
    "  ? 'large'",
    "  : 'small';",
    'console.log(label);',
  ],
};

t.test('steps in, over, out and back', async (t) => {
  const client = debuggerIn(t, project(CART));
  t.equal(await client.begin({ program: 'cart.mjs' }, { 'cart.mjs': [17] }), '(top level) cart.mjs:17');
  t.same(await client.walk('stepIn', 'next'), [8, 9]);
  t.equal(await client.go('stepIn'), 'taxed rate.mjs:2');
  t.same(client.stack, ['taxed rate.mjs:2', 'Cart.add cart.mjs:9', '(top level) cart.mjs:17']);
  t.same(await client.scopes(), { Local: { price: '10' }, Module: { RATE: '2', taxed: 'function taxed' } });
  t.equal((await client.scopes(1)).Local.this, 'Cart { items: [], #count: 1 }', 'an outer frame has its own');
  t.equal(await client.go('stepOut'), 'Cart.add cart.mjs:9');
  t.equal((await client.scopes()).Local['taxed returned'], '20');
  t.equal(await client.go('stepBack'), 'taxed rate.mjs:2', 'back into the call that has just ended');
  t.same(await client.walk('stepBack', 'stepBack', 'stepBack', 'stepBack'), [9, 8, 17, 16]);
  t.same(await client.walk('next', 'next', 'next'), [17, 18, 19]);
  t.same([await client.value('total'), client.printed()], ['12', ''], 'a stop is before its statement');
  t.same([await client.walk('next'), client.printed()], [[16], 'so far 12\n']);
  t.same(await client.walk('stepBack', 'stepBack'), [19, 18]);
  t.equal(await client.value('total'), '2', 'a variable is as it was then');
  t.equal(await client.go('stepBack', { granularity: 'instruction' }), 'Cart.add cart.mjs:10');
  t.equal(await client.value('this.#count', 'hover'), '1');

  await client.breakAt('cart.mjs', 10);
  await client.walk('stepOut', 'next', 'next', 'next');
  t.same(
    [await client.go('next'), client.stopped.reason],
    ['Cart.add cart.mjs:10', 'breakpoint'],
    'a step stops at a breakpoint',
  );
  t.equal(client.printed(), 'so far 12\n', 'output is shown once');
  await client.breakAt('cart.mjs');
  await client.go('reverseContinue');
  t.same([client.stack, client.stopped.description], [['(top level) rate.mjs:1'], 'At the start of the recording']);
  await client.go('continue');
  t.same([client.line, client.stopped.description], [26, 'At the end of the recording']);
  t.equal(client.printed(), 'so far 12\nso far 32\nso far 62\nsmall\n');
  t.equal(await client.go('continue'), 'terminated');
});

t.test('values, expressions and breakpoints', async (t) => {
  const client = debuggerIn(t, project(CART));
  await client.begin({ program: 'cart.mjs' }, { 'cart.mjs': [26] });

  await t.test('objects', async (t) => {
    const cart = await client.parts((await client.evaluated('cart')).variablesReference);
    t.match(valuesOf(cart), { '#count': '3', items: /^\[\{ name: "item 10", price: 0 \}/ });
    const [first, , , length] = await client.parts(cart[0].variablesReference);
    t.same([first.evaluateName, length.value], ['cart.items[0]', '3']);
    const all = await client.evaluated('notes.all');
    t.equal(all.indexedVariables, 250);
    t.same(valuesOf(await client.parts(all.variablesReference, { filter: 'indexed', start: 200, count: 2 })), {
      200: '200',
      201: '201',
    });
    t.same(valuesOf(await client.parts((await client.evaluated('notes.seen')).variablesReference)), {
      '"a"': '1',
      size: '1',
    });
  });

  await t.test('expressions', async (t) => {
    const answers = {
      'total + RATE': '64',
      'cart.items.filter((item) => item.price > 30).length': '2',
      'cart.items.map(({ price }) => price)': '[0, 40, 60]',
      'cart.items.at(-1) === cart.items[2]': 'true',
      'notes.seen.get("a") + notes.seen.size': '2',
      'Object.keys(cart)': '["items"]',
      'cart!.items[0].missing': 'undefined',
      'notes.long.length': '300',
      'notes.long.endsWith("x")': /^! The recording does not hold all of the string `notes.long`/,
      'notes.cut[50]': /^! The recording does not hold `50` of `notes.cut`/,
      'cart.add': /^! The recording does not hold `add` of `cart`/,
      'process.pid': /^! The recording does not hold a variable `process`/,
      'cart.items.pop()': '! A recording cannot be changed',
      'total = 1': '! A recording cannot be changed',
      'cart.items[9].price': /^! TypeError/,
      'total +': /^! `total \+` is no JavaScript expression/,
      '({ a: nothing })': /^! The recording does not hold a variable `nothing`/,
    };
    for (const [expression, answer] of Object.entries(answers))
      t[typeof answer === 'string' ? 'equal' : 'match'](await client.value(expression), answer, expression);
  });

  await t.test('why', async (t) => {
    t.match(
      await client.value('why total', 'repl'),
      /^Why is `total` 62 at cart.mjs:26\?\s+1 +cart.mjs:18 .* 32 \+ 30 → 62/,
    );
    t.match(await client.value('why cart.items[1].price', 'repl'), /rate.mjs:2 .* 20 \* 2 → 40/);
    t.match(await client.value('why 99', 'repl'), '! The last story has no entry 99');
  });

  await t.test('a data breakpoint goes back to the last write', async (t) => {
    await client.watch('cart.items[0].price');
    await client.go('reverseContinue');
    t.match([client.line, client.stopped], [21, { reason: 'data breakpoint', description: 'This sets price to 0' }]);
    t.equal(await client.value('cart.items[0].price'), '20');
    t.equal(await client.go('reverseContinue'), 'Cart.add cart.mjs:9');
    await client.go('continue');
    const { scopes } = await client.ask('scopes', { frameId: client.frames[0].id });
    await client.watch('total', scopes[0].variablesReference);
    t.same(await client.walk(...Array(4).fill('reverseContinue')), [18, 18, 18, 15]);
    await client.walk('continue', 'next');
    await client.watch('cart.items.length');
    t.same([await client.go('continue'), client.stopped.description], ['Cart.add cart.mjs:9', 'This sets length to 2']);
    await client.watch('price');
    t.same(await client.walk('reverseContinue', 'reverseContinue'), [7, 1], 'only the variable of this call');
    await client.ask('setDataBreakpoints', { breakpoints: [] });
  });

  await t.test('conditions, counts and logpoints', async (t) => {
    await client.breakAt('cart.mjs', { line: 10, condition: 'this.items.length > 1 && price < 30' });
    t.same([await client.go('continue'), await client.value('name')], ['Cart.add cart.mjs:10', '"item 20"']);
    await client.breakAt(
      'cart.mjs',
      { line: 18, hitCondition: '3' },
      { line: 19, logMessage: '{cart.items[0].name}: {total}' },
    );
    t.same([await client.walk('continue'), await client.value('price')], [[18], '30']);
    t.match(client.printed('console'), /item 10: 32\n$/);
    await client.breakAt(
      'cart.mjs',
      { line: 18, condition: 'cart.items[5].price' },
      { line: 15, condition: 'cart.size > 0' },
    );
    t.same(
      await client.walk('reverseContinue'),
      [15],
      'one that throws does not hold, and one that is not known stops',
    );
    t.match(client.stopped.text, 'The condition `cart.size > 0` could not be tested');
  });

  await t.test('where a breakpoint is set', async (t) => {
    const set = await client.breakAt(
      'cart.mjs',
      13,
      7,
      24,
      25,
      99,
      { line: 18, condition: '(' },
      { line: 18, hitCondition: 'often' },
    );
    t.same(
      set.map(({ verified, line }) => verified && line),
      [14, 8, 24, 25, false, false, false],
    );
    await client.breakAt('cart.mjs', 24, 25);
    t.same(await client.walk('continue'), [25], 'a line inside a statement is hit only if it ran');
    t.match(await client.breakAt('package.json', 1), [{ verified: false, message: 'did not trace this file' }]);
  });

  await t.test('a file that has changed is shown as it ran', async (t) => {
    fs.writeFileSync(path.join(client.cwd, 'cart.mjs'), '// gone');
    await client.go('next');
    const { path: file, sourceReference } = client.frames[0].source;
    t.equal(file, undefined);
    t.equal((await client.ask('source', { sourceReference })).content, `${CART['cart.mjs'].join('\n')}\n`);
    t.match(await client.breakAt('cart.mjs', 1), [{ verified: false, message: 'has changed since it was recorded' }]);
  });
});

t.test('await, generators, recursion and errors', async (t) => {
  const cwd = project({
    'app.cjs': [
      'const tick = () => new Promise((resolve) => setTimeout(resolve, 1));',
      'function* pair() {',
      '  yield 1;',
      '  yield 2;',
      '}',
      'function down(n) {',
      "  if (n === 0) throw new Error('bottom');",
      '  return down(n - 1);',
      '}',
      'async function main() {',
      '  let sum = 0;',
      '  await tick();',
      '  for (const n of pair()) sum += n;',
      '  try { down(2); } catch { sum++; }',
      "  console.error('nearly');",
      '  const big = 1n;',
      '  return sum + big;',
      '}',
      'main();',
      "const after = 'the call';",
    ],
  });
  const client = debuggerIn(t, cwd);
  await client.begin({ program: 'app.cjs' }, { 'app.cjs': [11] });
  t.same(await client.walk('next', 'next'), [12, 13], 'over an await, and past what ran meanwhile');
  t.same(await client.walk('stepIn', 'stepOut'), [3, 13], 'out of a generator at its yield');
  await client.ask('setExceptionBreakpoints', { filters: ['throw', 'failure'] });
  await client.go('continue');
  t.same(client.stack, ['down app.cjs:7', 'down app.cjs:8', 'down app.cjs:8', 'main app.cjs:14']);
  t.same(await Promise.all([0, 1, 2].map((depth) => client.value('n', 'watch', depth))), ['0', '1', '2']);
  t.same([await client.go('continue'), client.stopped.reason], ['main app.cjs:17', 'exception'], "an operator's error");
  t.match(await client.ask('exceptionInfo', { threadId: 1 }), { description: 'TypeError: Cannot mix BigInt' });
  t.same((await client.scopes()).Local, { sum: '4', big: '1n' });
  t.same(await client.walk('stepBack', 'stepBack'), [16, 15]);
  t.match(client.printed('stderr'), /^nearly\n/);
});

t.test('threads and processes, in a saved trace', async (t) => {
  const cwd = project({
    'main.cjs': [
      "const { Worker } = require('node:worker_threads');",
      "const worker = new Worker('./worker.cjs');",
      'worker.postMessage(20);',
      "worker.once('message', (answer) => {",
      "  require('node:child_process').execFileSync(process.execPath, ['child.cjs']);",
      '  console.log(answer);',
      '});',
    ],
    'worker.cjs': [
      "const { parentPort } = require('node:worker_threads');",
      "parentPort.once('message', (n) => {",
      '  parentPort.postMessage(n + 1);',
      '});',
    ],
    'child.cjs': ["const who = 'child';"],
  });
  await whyslice(cwd, 'run', '--out', 'saved', 'main.cjs');
  const client = debuggerIn(t, cwd);
  const breakpoints = { 'main.cjs': [3, 6], 'worker.cjs': [3] };
  const stops = [await client.begin({ trace: 'saved' }, breakpoints), await client.go('continue')];
  const { threads } = await client.ask('threads');
  t.match(threads, [{ name: /^main.cjs \(process \d+\)$/ }, { name: /^worker.cjs .*thread/ }, { name: /^child.cjs/ }]);
  t.same([client.stopped.threadId, await client.value('n')], [2, '20']);
  stops.push(await client.go('continue'), await client.go('reverseContinue'));
  t.same(
    stops.map((stop) => stop.split(' ').at(-1)),
    ['main.cjs:3', 'worker.cjs:3', 'main.cjs:6', 'worker.cjs:3'],
    'causes come before effects',
  );
  t.equal((await client.ask('stackTrace', { threadId: 3 })).stackFrames[0].source.name, 'child.cjs');
  await client.walk('continue', 'continue');
  t.equal(client.printed(), '21\n');
});

for (const runner of RUNNERS)
  t.test(`a test under ${runner}`, SLOW, async (t) => {
    const client = debuggerIn(t, basket(runner));
    await client.begin({ command: ['npm', 'test'], test: 'is cheaper' });
    t.match([client.stack[0], client.stopped.reason], [/basket.test.ts:13$/, 'exception']);
    t.match(await client.ask('exceptionInfo', { threadId: client.stopped.threadId }), {
      exceptionId: 'a basket > is cheaper for a member',
      description: /105/,
    });
    t.match(client.printed() + client.printed('stderr'), 'tea and pot');
    await client.breakAt('basket.ts', { line: 10, condition: "item.name === 'tea'" });
    t.equal(await client.go('reverseContinue'), 'total basket.ts:10');
    t.match(await client.scopes(), { Local: { item: '{ name: "tea", price: 40 }', member: 'true', sum: '0' } });
    await client.breakAt('basket.ts', 13);
    await client.go('continue');
    t.match(await client.value('why sum', 'repl'), /^Why is `sum` 100 at basket.ts:13/);
    t.match(await client.value('force', 'repl'), /changed 1 outcome.*\n.*is cheaper for a member.* passes/);
    t.same(await client.walk('stepBack'), [9]);
  });

t.test('a client that counts from 0, uses URIs, and launches last', async (t) => {
  const client = debuggerIn(
    t,
    project({ 'my app.js': ['let n = 1;', 'n += process.argv.length;', 'console.log(n);'] }),
  );
  const file = pathToFileURL(path.join(client.cwd, 'my app.js')).href;
  const { body } = await client.initializeRequest({
    adapterID: '',
    linesStartAt1: false,
    columnsStartAt1: false,
    pathFormat: 'uri',
  });
  t.equal(body.supportsStepBack, true);
  const { breakpoints } = await client.ask('setBreakpoints', { source: { path: file }, breakpoints: [{ line: 2 }] });
  t.match(breakpoints, [{ verified: false, reason: 'pending' }]);
  await client.configurationDoneRequest();
  const changed = client.waitForEvent('breakpoint');
  await client.after(() => client.launchRequest({ program: 'my app.js', args: ['a', 'b'] }));
  t.match((await changed).body.breakpoint, { id: breakpoints[0].id, verified: true, line: 2 });
  t.match(client.frames, [{ line: 2, column: 0, source: { path: file } }]);
  t.equal(await client.value('n'), '5');
});

t.test('a launch that cannot work says why', async (t) => {
  const client = debuggerIn(t, project({ 'echo.js': ["console.log(require('fs').readFileSync(0, 'utf8'));"] }));
  await client.initializeRequest();
  const refusals = [
    [{ program: 'ecko.js' }, 'There is no file ecko.js. Did you mean echo.js?'],
    [{ command: 'npm test' }, '`command` has the wrong type. Give a list of strings'],
    [{ program: 'echo.js', cwd: 'nowhere' }, 'There is no folder'],
    [{ program: 'echo.js', env: { A: '1' } }, 'Set the variables in `command`'],
    [{}, 'There is nothing to run'],
  ];
  for (const [args, message] of refusals) await t.rejects(client.launchRequest(args), { message });
  await client.configurationDoneRequest();
  t.equal(
    await client.after(() => client.launchRequest({ program: 'echo.js', stdin: 'typed' })),
    'terminated',
    'with nothing to stop at',
  );
  t.equal(client.printed(), 'typed\n', "the program does not read the protocol's stream");
});

t.test('an endless program', SLOW, async (t) => {
  const cwd = project({
    'wait.js': ["require('fs').writeFileSync('pid', String(process.pid));", 'setInterval(() => {}, 100);'],
  });
  const pidFile = path.join(cwd, 'pid');
  const started = async () => {
    while (!fs.existsSync(pidFile) || fs.statSync(pidFile).size === 0)
      await new Promise((resolve) => setTimeout(resolve, 50));
    const pid = Number(fs.readFileSync(pidFile, 'utf8'));
    fs.rmSync(pidFile);
    return pid;
  };
  const client = debuggerIn(t, cwd);
  await client.initializeRequest({ adapterID: '', supportsProgressReporting: true });
  const progress = client.waitForEvent('progressStart');
  const cancelled = t.rejects(client.launchRequest({ program: 'wait.js' }), { message: 'cancelled' });
  const first = await started();
  await client.ask('cancel', { progressId: (await progress).body.progressId });
  await cancelled;
  t.throws(() => process.kill(first, 0), 'Cancel ends it');

  client.launchRequest({ program: 'wait.js' }).catch(() => {});
  const second = await started();
  await client.disconnectRequest();
  t.equal(await client.exited, 0);
  t.throws(() => process.kill(second, 0), 'and so does a disconnect');

  const timed = debuggerIn(t, cwd);
  t.equal(
    await timed.begin({ program: 'wait.js', timeout: 3 }, { 'wait.js': [1] }),
    '(top level) wait.js:1',
    '`timeout` keeps what it has recorded',
  );
});
