// A preview shows what matters of a value as it was at its step, and making it runs none of the program's code.
import t from 'tap';
import { firstDifference } from '../dist/trace/difference.js';
import { preview } from '../dist/trace/preview.js';
import { questionOf } from '../dist/viz/heading.js';
import { CLI, project, shell, whyslice } from './support/project.js';
import { runInRealm } from './support/realm.js';

/** A line that ends in `//= PREVIEW` shows its value so. Whatever `spy` wraps must run only when the program calls it. */
const PROGRAM = String.raw`
const http = require('node:http');
const show = (value) => value;
let ran = '';
const spy = (owner, key) => {
  const { value, get } = Object.getOwnPropertyDescriptor(owner, key);
  const wrap = (inner) => function (...args) { ran += ' ' + String(key); return Reflect.apply(inner, this, args); };
  Object.defineProperty(owner, key, get ? { get: wrap(get) } : { value: wrap(value) });
};
const nosy = { id: 7, get total() { ran += ' total'; }, get [Symbol.toStringTag]() { ran += ' tag'; } };
const traps = new Proxy({}, { get(_, trap) { ran += ' ' + trap; } });

const ids = new Set([1]).add(2).add(3);
show(ids); //= Set { 1, 2, 3 }
show(new WeakMap([[ids, 1]])); //= WeakMap { … }
const url = new URL('https://ann:hunter2@shop.example/list');
const holder = { inner: { url } };
url.searchParams.set('page', '2');
show(holder); //= { inner: { url: URL "https://ann:[redacted]@shop.example/list?page=2" } }
show(url.searchParams); //= URLSearchParams { "page": "2" }
const headers = new Headers({ 'retry-after': '720', Authorization: 'Bearer abc' });
const response = new Response('busy', { status: 429, headers: { a: '1' } });
const request = new Request('https://shop.example/a', { method: 'PUT' });
const form = new FormData();
form.append('name', 'lamp');
show(request); //= Request { method: "PUT", url: "https://shop.example/a" }
for (const key of ['get', 'entries', 'forEach']) spy(Headers.prototype, key);
spy(Response.prototype, 'status');
spy(URL.prototype, 'href');
spy(URLSearchParams.prototype, 'toString');
show(url); //= URL {…}
show(headers); //= Headers { "retry-after": "720", "authorization": [redacted] }
show(response); //= Response { status: 429, body: "busy", headers: { "a": "1", "content-type": "text/plain;charset=UTF-8" } }
show(form); //= FormData { "name": "lamp" }
const incoming = Object.assign(new http.IncomingMessage(), { method: 'GET', url: '/a', rawHeaders: ['Cookie', 'id=1'] });
show(incoming); //= IncomingMessage { method: "GET", url: "/a", headers: { "Cookie": [redacted] } }
const outgoing = new http.ServerResponse(incoming).setHeader('ETag', 'x');
show(outgoing); //= ServerResponse { status: 200, headers: { "etag": "x" } }
class Headers2 { get #headersList() { ran += ' private'; } size = 1; }
Object.defineProperty(Headers2, 'name', { value: 'Headers' });
show(new Headers2()); //= Headers { size: 1 }

show(new Proxy(new Proxy(nosy, traps), traps)); //= Proxy { id: 7, total: (getter) }
const { proxy, revoke } = Proxy.revocable([1], {});
show(proxy); //= Proxy [1]
revoke();
show(proxy); //= Proxy <revoked>
const items = ['a', 'b'].values();
items.next();
show(items); //= Array Iterator { <at least 1 taken>, of ["a", "b"] }
const numbers = (function* () { yield 1; })();
[...numbers];
show(numbers); //= Generator { <used up> }
const error = Object.assign(new TypeError('no', { cause: new Error('why') }), { code: 'E_NO' });
error.message = 'never';
show(error); //= TypeError: never { code: "E_NO", cause: Error: why }

/(\d+)/.test('42');
let settle;
const promise = new Promise((resolve) => (settle = resolve));
show(promise); //= Promise { <pending> }
settle(nosy);
show(promise); //= Promise { { id: 7, total: (getter) } }
show((async () => "it's")()); //= Promise { "it's" }
show(Promise.resolve(5)); //= Promise { 5 }
const rejected = Promise.reject(new RangeError('far'));
show(rejected); //= Promise { <rejected> RangeError: far }
rejected.catch(() => {});
spy(Array.prototype, 'includes');
show(promise); //= Promise
console.error('ran:' + ran + '; matched: ' + RegExp.$1);
`;

for (const executable of [process.execPath, process.env.NEWER_NODE].filter(Boolean))
  t.test(`previews under ${executable === process.execPath ? 'this' : 'a newer'} Node`, async (t) => {
    const marked = PROGRAM.split('\n').flatMap((line, i) => {
      const [, expression, wanted] = /^show\((.*)\); \/\/= (.*)/.exec(line) ?? [];
      return wanted ? [{ at: `app.js:${i + 1}:${expression}`, wanted }] : [];
    });
    const options = marked.map((_, i) => `--at "$AT${i}"`).join(' ');
    const { stdout, stderr } = await shell(
      project({ 'app.js': PROGRAM }),
      `"$NODE" "$CLI" slice app.js ${options} --format json`,
      { NODE: executable, CLI, ...Object.fromEntries(marked.map(({ at }, i) => [`AT${i}`, at])) },
    );
    t.match(stderr, 'ran:; matched: 42');
    t.same(
      JSON.parse(stdout).criteria.map(({ value }) => value),
      marked.map(({ wanted }) => wanted),
    );
  });

/** The value log of a script, and the values that it gave to variables, by name. */
async function valuesIn(text) {
  const { recording } = await runInRealm('values.js', text);
  const [stream] = recording.streams;
  const steps = {};
  stream.forEachStep((step, id) => {
    const { site, file } = recording.trace.sites[id] ?? {};
    if (site?.kind === 'write' && site.target) steps[file.quote(site.target)] = step;
  });
  return { log: stream.values, steps, valueOf: (name) => stream.values.valueOf(steps[name]) };
}

t.test('a preview keeps within its room, and cuts only where that saves some', async (t) => {
  const { log, valueOf } = await valuesIn(`
    const text = 'x'.repeat(41);
    const long = 'y'.repeat(500);
    const list = Array.from({ length: 5000 }, (_, i) => i);
    const mixed = { text, long, list, few: [1, 2, 3] };
    const few = mixed.few;
    const queue = [1, 2, 3];
    queue.shift(), queue.push(4), queue.shift(), queue.unshift(9), (queue[1] = 7);
    const changed = queue;`);
  t.equal(preview(log, valueOf('changed')), '[9, 7, 4]');
  t.equal(preview(log, valueOf('text'), 43), `"${'x'.repeat(41)}"`);
  t.equal(preview(log, valueOf('list'), 24), '[0, 1, 2, … 4997 more]');
  t.equal(preview(log, valueOf('few'), 9), '[1, 2, 3]');
  for (const name of ['text', 'long', 'list', 'mixed'])
    for (const room of [16, 24, 42, 60, 200]) t.ok(preview(log, valueOf(name), room).length <= room, `${name} ${room}`);
});

t.test('a hot loop gets few summaries', async (t) => {
  const { log } = await valuesIn(
    'const proxy = new Proxy({ text: "x".repeat(40) }, {}); for (let i = 0, same; i < 20000; i++) same = proxy;',
  );
  const count = Buffer.from(log.text.buffer).toString('utf16le').split('Proxy {').length;
  t.ok(count > 1 && count < 2000, `${count}`);
});

t.test('a summary is not shown for a later step', async (t) => {
  const { log, steps, valueOf } = await valuesIn(`
    const order = { cents: 1 };
    const watched = new Proxy(order, {});
    order.cents = 2;
    const later = 0;`);
  t.equal(preview(log, valueOf('watched')), 'Proxy { cents: 1 }');
  t.equal(preview(log, log.asOf(valueOf('watched'), steps.later)), 'Proxy');
});

const DIFFERENCES = [
  ['{ items: [{ price: 105 }], n: 1 }', '{ n: 2, items: [{ price: 95 }] }', '.n 1 2 +1'],
  ['{ a: 1 }', '{ a: 1, "b c": [2] }', '["b c"] missing [2]'],
  ['{ a: 1, b: 2 }', '{ a: 1 }', '.b 2 no such key'],
  ['[1, 2, 3]', '[1, 2]', '[2] 3 no such element'],
  ['new Map([["k", { n: 1 }]])', 'new Map([["k", { n: 2 }]])', '.get("k").n 1 2'],
  ['new Set([2, 1])', 'new Set([1, 2, 3])', '.has(3) false true'],
  ['new Point(1)', '{ x: 1 }', '.constructor Point Object'],
  ['{ p: new Point(1), u: undefined, n: "1", z: 1 }', '{ p: { x: 1 }, n: 1, z: 2 }', '.z 1 2'],
  ['{ id: 5, z: 1 }', '{ id: new Any(), z: 2 }', '.z 1 2'],
  ['{ id: 5, u: undefined }', '{ id: new Any() }', undefined],
  ['{ a: 1 }', '{ get a() { return 1; } }', undefined],
  ['{ a: new Proxy({ n: 1 }, {}) }', '{ a: { n: 1 } }', undefined],
  ['{ a: 1, b: 2 }', '{ b: 2, a: 1 }', undefined],
  ['105', '95', undefined],
];

t.test('the first part that differs', async (t) => {
  const { log, valueOf } = await valuesIn(`
    class Point { constructor(x) { this.x = x; } }
    class Any { asymmetricMatch() {} }
    ${DIFFERENCES.map(([a, b], i) => `const a${i} = ${a}, b${i} = ${b};`).join('\n')}`);
  DIFFERENCES.forEach(([a, b, wanted], i) => {
    const found = firstDifference(log, valueOf(`a${i}`), valueOf(`b${i}`));
    const text = found && `${found.path} ${found.value} ${found.expected}${found.more ? ` +${found.more}` : ''}`;
    t.equal(text, wanted, `${a} and ${b}`);
  });
});

t.test('a failed assertion keeps its operands as far as they differ', async (t) => {
  const cwd = project({
    'node_modules/deep/index.js': `module.exports = (end) =>
      ({ a: { b: { c: [...Array(50).fill(0), { text: 'x'.repeat(1000) + end + 'y'.repeat(1000) }] } } });`,
    'deep.test.js': `
      const assert = require('node:assert');
      const deep = require('deep');
      const made = deep('A');
      require('node:test')('deep', () => assert.deepStrictEqual(made, deep('B')));`,
  });
  const { stdout } = await whyslice(cwd, 'slice', '--format', 'json', '--', 'node', '--test', 'deep.test.js');
  const [criterion] = JSON.parse(stdout).criteria;
  const around = (letter) => `"…${'x'.repeat(20)}${letter}${'y'.repeat(39)}…"`;
  t.same(criterion.difference, { path: '.a.b.c[50].text', value: around('A'), expected: around('B') });
  t.match(questionOf(criterion), `Why is \`made.a.b.c[50].text\` ${around('A')} (expected ${around('B')})`);
});
