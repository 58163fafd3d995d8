import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { Packer } from '../dist/runners/child/packer.js';
import { openTrace } from '../dist/trace/file.js';
import { BLOCK_WORDS } from '../dist/trace/packing/codec.js';
import { unpacked } from '../dist/trace/packing/unpack.js';
import { storedIn } from '../dist/trace/words.js';
import { randomSource } from './support/programs.js';
import { linesOf, project } from './support/project.js';
import { SLOW } from './support/thorough.js';

const damaged = () => {
  throw new Error('damaged');
};

function bytesOf(stored, from = 0, to = stored.length) {
  const bytes = Buffer.alloc(to - from, 0xee);
  storedIn(stored).read(bytes, from);
  return bytes;
}

/** Words on both sides of each change of size, as numbers and as distances. */
function wordsFrom(below, count) {
  const edges = [0, 2 ** 7, 2 ** 15, 2 ** 23, 2 ** 30, 2 ** 31];
  const words = Int32Array.from({ length: count }, (_, at) => {
    const number = edges[below(edges.length)] + below(5) - 2;
    return [number, -number, at - number, at >> 1, (below(2 ** 16) << 16) | below(2 ** 16)][below(5)];
  });
  return words.fill(0, 0, 2);
}

/** The file that results if the words are flushed in parts of these sizes. `beforeWrite` may throw. */
function packed(words, nextSize, plainWords = 2, beforeWrite = () => {}) {
  const file = Buffer.alloc(16 * words.length);
  let end = 0;
  const packer = new Packer((data, bytes, position) => {
    beforeWrite();
    file.set(new Uint8Array(data.buffer, data.byteOffset, bytes), position);
    end = Math.max(end, position + bytes);
  }, plainWords);
  for (let at = 0; at < words.length;) {
    const part = words.slice(at, at + (at === 0 ? 2 : nextSize()));
    try {
      packer.append(part, part.length, at);
      at += part.length;
    } catch (error) {
      if (error !== 'again') throw error;
    }
  }
  return file.subarray(0, end);
}

t.test('any words come back as they were, however they are flushed and read', async (t) => {
  for (const [seed, longest] of [7, 5000, 3 * BLOCK_WORDS, 2 ** 19].entries()) {
    const below = randomSource(seed + 1);
    const words = wordsFrom(below, Math.max(2 * longest, BLOCK_WORDS + 99));
    const plain = Buffer.from(words.buffer);
    const stored = unpacked(
      packed(words, () => 1 + below(longest), 2 + below(100)),
      damaged,
    );
    t.ok(stored.packed && bytesOf(stored).equals(plain), `flushes of up to ${longest} words`);
    const ranges = Array.from({ length: 20 }, () => [below(plain.length), below(plain.length)].sort((a, b) => a - b));
    t.ok(ranges.every((range) => bytesOf(stored, ...range).equals(plain.subarray(...range))));
  }
});

t.test('a flush that the stack cuts short can be repeated', async (t) => {
  const words = wordsFrom(randomSource(1), 2 ** 19);
  let writes = 0;
  const failing = () => {
    if ([2, 4, 7].includes(++writes)) throw 'again';
  };
  t.ok(packed(words, () => 2 ** 18, 2, failing).equals(packed(words, () => 2 ** 18)));
  t.ok(writes > 7);
});

t.test('a stream that is cut anywhere has its whole blocks', async (t) => {
  const words = wordsFrom(randomSource(2), 42);
  const file = packed(words, () => 10);
  const lengths = new Set();
  for (let end = 8; end <= file.length; end++) {
    const bytes = bytesOf(unpacked(file.subarray(0, end), damaged));
    if (bytes.equals(Buffer.from(words.buffer, 0, bytes.length))) lengths.add(bytes.length / 4);
    else t.fail(`cut at ${end}`);
  }
  t.same([...lengths], [2, 12, 22, 32, 42]);
});

const SAMPLE = fs.readFileSync(path.join(import.meta.dirname, 'formats/version-3.trace'));
const open = (bytes) => slice({ cwd: project({ 'a.trace': bytes }), trace: 'a.trace', at: 'sum.js:6:sum' });

t.test('a saved trace of version 3 opens whole', async (t) => {
  t.not(SAMPLE.readUInt32LE(12), 0, 'its steps are packed');
  const sum = await open(SAMPLE);
  t.match(sum.criteria, [{ value: '2470' }]);
  t.same(linesOf(sum), [1, 2, 4, 6]);
});

t.test('blocks that make no sense are refused, even if their checksum is right', async (t) => {
  const indexAt = SAMPLE.length - 8 - SAMPLE.readUInt32LE(SAMPLE.length - 8);
  const head = 12 + 4 * SAMPLE.readUInt32LE(12);
  const changes = [
    [12, 2 ** 30],
    [head, 0],
    [head, BLOCK_WORDS],
    [head + 4, 2 ** 31],
    [head + 8, 2 ** 32 - 1],
  ];
  for (const [at, word] of changes) {
    const body = Buffer.from(SAMPLE.subarray(0, indexAt));
    body.writeUInt32LE(word, at);
    const index = JSON.parse(SAMPLE.subarray(indexAt, -8));
    const [{ steps }] = index.streams;
    steps.crc32 = crc32(body.subarray(12, 12 + steps.bytes));
    const json = Buffer.from(JSON.stringify(index));
    const file = Buffer.concat([body, json, Buffer.from(Uint32Array.of(json.length, crc32(json)).buffer)]);
    await t.rejects(open(file), { message: /its steps make no sense/, problem: { code: 'damaged-trace' } });
  }
});

const LONG = [
  'let sum = 0;',
  'let other = 0;',
  'for (let i = 0; i < 1e6; i++) {',
  '  sum += i % 7;',
  '  other += 1;',
  '}',
  'const result = sum;',
];

t.test('a long run is packed, and holds the same steps as without WebAssembly', SLOW, async (t) => {
  const replacing =
    'WebAssembly.Module = WebAssembly.Instance = Object.getPrototypeOf(Int32Array).prototype.set = null;';
  const cwd = project({ 'app.js': LONG, 'replacing.js': [...LONG.with(1, `let other = 0; ${replacing}`)] });
  const stepsOf = async (...args) => {
    await run({ cwd, command: [process.execPath, ...args], out: 'a.trace', valueBudget: 100, output: 'ignore' });
    const { words } = openTrace(path.join(cwd, 'a.trace'), 'a.trace').streams[0];
    return { size: words.saved.length / (4 * words.length), words };
  };
  const [plain, small] = [await stepsOf('--jitless', 'app.js'), await stepsOf('app.js')];
  t.equal(plain.size, 1);
  t.ok(small.size < 0.7, `${small.size}`);
  t.equal(small.words.length, plain.words.length);
  let same = 0;
  while (same < plain.words.length && small.words.at(same) === plain.words.at(same)) same++;
  t.equal(same, plain.words.length);
  t.same(linesOf(await slice({ cwd, trace: 'a.trace', at: 'app.js:7:result' })), [1, 3, 4, 7]);
  t.ok((await stepsOf('replacing.js')).size < 0.7, 'also if the program replaces the built-ins that packing uses');
});

t.test('the last recording of a long run answers further questions', SLOW, async (t) => {
  const cwd = project({ 'app.js': LONG });
  process.env.WHYSLICE_CACHE = project({});
  t.match((await slice({ cwd, program: 'app.js', at: 'app.js:7:result', keep: true })).criteria, [
    { value: '2999997' },
  ]);
  t.same(linesOf(await slice({ cwd, last: true, at: 'app.js:5:other' })), [2, 3, 5]);
});
