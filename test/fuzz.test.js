// Whatever a reader is given, it answers or refuses with a WhysliceError. SEED and ROUNDS widen the search.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import t from 'tap';
import { slice, stack, WhysliceError } from '../dist/index.js';
import { parseFormula } from '../dist/spectrum/expression.js';
import { randomSource } from './support/programs.js';
import { project } from './support/project.js';

const random = randomSource(Number(process.env.SEED ?? 1));
const ROUNDS = Number(process.env.ROUNDS ?? 400);
const pick = (items) => items[random(items.length)];
const PARTS = ['steps', 'values', 'text', 'notes'];

const formats = path.join(import.meta.dirname, 'formats');
const samples = fs.readdirSync(formats).map((name) => fs.readFileSync(path.join(formats, name)));
const cwd = project({
  'cart.trace': fs.readFileSync(path.join(formats, 'version-1.trace')),
  'app.js': 'function f() {}',
});

async function survives(t, attempt) {
  const counts = { answered: 0, refused: 0 };
  const faults = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    try {
      await attempt();
      counts.answered++;
    } catch (error) {
      if (error instanceof WhysliceError) counts.refused++;
      else faults.set(error.stack.split('\n', 2).join(' '), round);
    }
  }
  t.same([...faults], []);
  return counts;
}

const PIECES = [
  '',
  ':',
  '0',
  '-1',
  '1e999',
  '(',
  ')',
  '[',
  '"',
  '`',
  '\\',
  '\n',
  '\0',
  '\ud800',
  '😀',
  '__proto__',
  '/*',
  '.',
  '#',
  ' at ',
  '%',
  'file://',
  '?.',
  '=>',
];

function garbled(text) {
  for (let edits = random(4); edits > 0; edits--) {
    const at = random(text.length + 1);
    text = text.slice(0, at) + pick(PIECES).repeat(pick([1, 1, 1, 2, 3000])) + text.slice(at + random(3));
  }
  return text;
}

function garbleJson(holder) {
  const key = pick(Object.keys(holder));
  if (Object(holder[key]) === holder[key] && Object.keys(holder[key]).length > 0 && random(8) > 0)
    return garbleJson(holder[key]);
  holder[key] = pick([null, undefined, -1, 0, 1, 17, 2 ** 31, 0.5, 'x', [], {}, [[]], true, holder[key] + 1]);
}

/** Changes something inside a trace, and mends its checksums. */
function forged(bytes) {
  const index = JSON.parse(bytes.subarray(-8 - bytes.readUInt32LE(bytes.length - 8), -8));
  let at = 12;
  const parts = index.streams.flatMap((stream) =>
    PARTS.map((name) => ({
      name,
      entry: stream[name],
      data: Buffer.from(bytes.subarray(at, (at += stream[name].bytes))),
    })),
  );
  const part = pick([...parts.filter(({ data }) => data.length > 8), undefined]);
  if (part?.name === 'notes') {
    const notes = String(part.data).trimEnd().split('\n').map(JSON.parse);
    garbleJson(notes);
    part.data = Buffer.from(notes.map((note) => `${JSON.stringify(note)}\n`).join(''));
  } else if (part && random(6) === 0) part.data = part.data.subarray(0, random(part.data.length));
  else if (part) {
    const word = () => 4 * random(part.data.length >> 2);
    part.data.writeInt32LE(
      pick([0, -1, 15, 31, 2 ** 31 - 1, -(2 ** 31), random(400), part.data.readInt32LE(word())]),
      word(),
    );
  }
  for (const { entry, data } of parts) Object.assign(entry, { bytes: data.length, crc32: crc32(data) });
  if (part === undefined) garbleJson(index);
  const json = Buffer.from(JSON.stringify(index));
  const tail = Buffer.from(Uint32Array.of(json.length, crc32(json)).buffer);
  return Buffer.concat([bytes.subarray(0, 12), ...parts.map(({ data }) => data), json, tail]);
}

t.test('traces', async (t) => {
  const { answered, refused } = await survives(t, async () => {
    const sample = pick(samples);
    fs.writeFileSync(path.join(cwd, 'forged.trace'), forged(sample));
    const question = sample.includes('cart.ts')
      ? { at: pick(['cart.ts:27:due', 'cart.ts:21:items']), direction: pick(['backward', 'both']) }
      : {};
    const result = await slice({ cwd, trace: 'forged.trace', kind: pick(['full', 'data', 'relevant']), ...question });
    await result.render(pick(['text', 'dot']), { nodes: pick(['statement', 'step']) });
  });
  t.ok(answered > ROUNDS / 10 && refused > ROUNDS / 10, 'the changes get past the checksums, and matter');
});

t.test('a trace runs none of its code', async (t) => {
  const bytes = Buffer.from(fs.readFileSync(path.join(cwd, 'cart.trace')));
  const [from, code] = [bytes.indexOf('const shipping = 5;'), 'globalThis.ran = 5;'];
  bytes.write(code, from);
  bytes.writeUInt32LE(crc32(bytes.subarray(-8 - bytes.readUInt32LE(bytes.length - 8), -8)), bytes.length - 4);
  fs.writeFileSync(path.join(cwd, 'code.trace'), bytes);
  t.match(
    await (await slice({ cwd, trace: 'code.trace', at: 'cart.ts:27:due', kind: 'relevant' })).render('text'),
    code,
  );
  t.equal(globalThis.ran, undefined);
});

t.test('criteria and predicates', async (t) => {
  const { answered, refused } = await survives(t, () => {
    const [name, text] = pick([
      ['at', 'cart.ts:27:due'],
      ['at', 'cart.ts:11:item.price'],
      ['whyNot', 'cart.ts:15'],
      ['predicate', 'app.js:1:7#1'],
    ]);
    return slice({ cwd, trace: 'cart.trace', [name]: garbled(text) });
  });
  t.ok(answered > 0 && refused > 0);
});

t.test('formulas', async (t) => {
  const { answered, refused } = await survives(t, () => {
    const score = parseFormula(garbled(pick(['ef / sqrt((ef + nf) * (ef + ep))', 'ep > 0 ? -ef ** 2 : max(np, 1)'])))({
      ef: 1,
      ep: 2,
      nf: 3,
      np: 4,
    });
    if (typeof score !== 'number') throw new Error(`${score} is no number`);
  });
  t.ok(answered > 0 && refused > 0);
});

t.test('stacks', async (t) => {
  const texts = [
    `Error: no\n    at f (${cwd}/app.js:1:10)\n    at file://${cwd}/app.js:1:1`,
    'f@http://example.com/app.js:1:3\n❯ f app.js:1:10',
  ];
  const { answered } = await survives(t, async () =>
    (await stack({ cwd, text: garbled(pick(texts)) })).render(pick(['text', 'sarif'])),
  );
  t.ok(answered > 0);
});
