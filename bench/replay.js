// How long a debugger's step and a further question take on a long recording, through the protocols as a client sees them.
// Usage: node bench/replay.js [ORDERS]
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openRecording } from '../dist/runners/recordings.js';
import { debuggerIn } from '../test/support/debugger.js';
import { CLI, project, whyslice } from '../test/support/project.js';

const ORDERS = Number(process.argv[2] ?? 10_000);
const TIMES = 11;

const cwd = project({
  'shop.js': [
    'function priceOf(item, member) {',
    '  let price = item.unit * item.count;',
    '  if (member) price *= 0.9;',
    '  return price;',
    '}',
    'function totalOf(order) {',
    '  let sum = 0;',
    '  for (const item of order.items) {',
    '    sum += priceOf(item, order.member);',
    '  }',
    '  return sum;',
    '}',
    'function takingsOf(count) {',
    '  const books = { takings: 0, largest: 0, totals: [] };',
    '  for (let id = 0; id < count; id++) {',
    '    const items = [1, 2, 3, 4].map((count) => ({ unit: (id * count) % 17, count }));',
    '    const total = totalOf({ id, items, member: id % 3 === 0 });',
    '    if (total > books.largest) books.largest = total;',
    '    books.takings += total;',
    '    books.totals.push(total);',
    '  }',
    '  return books;',
    '}',
    `const books = takingsOf(${ORDERS});`,
    'console.log(books.takings);',
  ],
});

await whyslice(cwd, 'run', '--out', 'shop.trace', 'shop.js');
const { trace, streams } = openRecording(cwd, 'shop.trace');
let steps = 0;
streams[0].forEachStep((_, site) => (steps += Number(trace.sites[site] !== undefined)));
console.log(`${steps} steps of the program's own\n\n${'ms'.padEnd(58)}first  median  most`);

/** `prepare` is not timed. The first time includes the indexes that only this request needs. */
async function measure(name, work, prepare = () => {}, times = TIMES) {
  const all = [];
  for (let i = 0; i < times; i++) {
    await prepare(i);
    const started = performance.now();
    await work(i);
    all.push(performance.now() - started);
  }
  const rest = all.slice(1).sort((a, b) => a - b);
  const figures = [all[0], rest[rest.length >> 1], rest.at(-1)].map((ms) => (ms?.toFixed(0) ?? '').padStart(7));
  console.log(name.padEnd(56) + figures.join(''));
}

let close;
const client = debuggerIn({ teardown: (callback) => (close = callback) }, cwd);
/** As in an editor, each stop also gets its stack and its variables. */
const move = async (command) => (await client.go(command), client.scopes());
const toMiddle = async () => {
  await client.breakAt('shop.js', { line: 17, hitCondition: String(ORDERS >> 1) });
  if ((await client.go('reverseContinue'), client.line) !== 17) await client.go('continue');
  await client.breakAt('shop.js');
};
const toLine = async (line) => {
  await client.breakAt('shop.js', line);
  if ((await client.go('reverseContinue'), client.line) !== line) await client.go('continue');
  await client.breakAt('shop.js');
};
const ask = async (question) => (await client.evaluated(question, 'repl')).result;

await measure(
  'launch: record, index and stop',
  async () => (await client.begin({ program: 'shop.js', stopOnEntry: true }), client.scopes()),
  undefined,
  1,
);
await toMiddle();
for (const command of ['stepIn', 'next', 'stepBack']) await measure(command, () => move(command));
await measure(
  'stepOut',
  () => move('stepOut'),
  () => toLine(2),
);
await measure(
  'next, over the whole run',
  () => move('next'),
  () => toLine(24),
);
await measure(
  'stepBack, over the whole run',
  () => move('stepBack'),
  () => toLine(25),
);
await toMiddle();
await measure(
  'set a breakpoint and continue',
  async (i) => (await client.breakAt('shop.js', 2 + (i % 3)), move('continue')),
);
await measure(
  'continue to a condition, 1,000 to 5,000 hits on',
  async (i) => {
    await client.breakAt('shop.js', { line: 17, condition: `id === ${(ORDERS >> 1) + 1000 * ((i % 5) + 1)}` });
    await move('continue');
  },
  toMiddle,
);
await measure(
  'go back to the last write of a property',
  async () => (await client.watch('books.largest'), move('reverseContinue')),
  async () => {
    await client.ask('setDataBreakpoints', { breakpoints: [] });
    await toMiddle();
  },
);
await client.ask('setDataBreakpoints', { breakpoints: [] });
await toLine(25);
await measure('hover', () => client.evaluated('books.largest', 'hover'));
await toLine(18);
await measure('why, of a value with a small slice', () => ask('why total'));
await toLine(25);
await measure('why, of a value that the whole run has made', () => ask('why books.takings'));
await close();

const agent = new Client({ name: 'bench', version: '1' });
await agent.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env: process.env }));
async function call(name, given) {
  const { isError, content } = await agent.callTool({ name, arguments: given });
  if (isError) throw new Error(content[0].text);
}
await measure(
  'mcp: record and slice',
  () => call('slice', { program: 'shop.js', at: 'shop.js:25:books.takings' }),
  undefined,
  1,
);
await measure('mcp: slice, small', (i) => call('slice', { at: 'shop.js:17:total', occurrence: ORDERS - i }));
await measure(
  'mcp: why',
  () => call('why', { entry: 2 }),
  () => call('slice', { at: 'shop.js:17:total' }),
);
await measure('mcp: slice, of the whole run', () => call('slice', { at: 'shop.js:19:books.takings' }));
await measure('mcp: values', () => call('values', { at: 'shop.js:17:total', distinct: true }));
await agent.close();
