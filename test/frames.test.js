// The index of frames and variables agrees with what the engine says of the same program when that is not traced.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { transformSync } from 'esbuild';
import t from 'tap';
import { Elision } from '../dist/analysis/host.js';
import { openRecording, recordRun } from '../dist/runners/recordings.js';
import { fromJson, toJson } from '../dist/slicer/portable/format.js';
import { pack } from '../dist/slicer/portable/pack.js';
import { unpack } from '../dist/slicer/portable/unpack.js';
import { framesOf } from '../dist/trace/frames.js';
import { preview } from '../dist/trace/preview.js';
import { onSources } from '../dist/trace/source-maps/built.js';
import { CASES, generated } from './support/frames.js';
import { randomSource } from './support/programs.js';
import { node, project, ROOT } from './support/project.js';
import { isThorough } from './support/thorough.js';

const SEEDS = Number(process.env.SEEDS ?? (isThorough ? 300 : 30));

/** Prints, for each mark, the lines on the stack and the value of each name that holds a number or a string. */
const ORACLE = `
  Error.stackTraceLimit = Infinity;
  Error.prepareStackTrace = (_, calls) => calls;
  globalThis.report = (file, names, read) => {
    const calls = new Error().stack
      // A constructor has made no step yet while the fields of its class are set.
      .filter((_, i, all) => !/initializer/.test(all[i - 1]?.getFunctionName()))
      .filter((call) => call.getFileName()?.endsWith(file) && !call.isAsync());
    const variables = {};
    for (const name of names)
      try {
        if (/number|string/.test(typeof read(name)) && !(name in globalThis)) variables[name] = read(name);
      } catch {}
    console.log(JSON.stringify({ file, lines: calls.map((call) => call.getLineNumber()), variables }));
  };`;

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** Runs each file once the one before it has nothing left to do. */
const mainOf = (files) => `
  const files = ${JSON.stringify(Object.keys(files))};
  const next = () => files.length > 0 && (require('./' + files.shift()), setImmediate(next));
  next();`;

async function expectedOf(files) {
  const reporting = mapValues(files, (text, file) => {
    const names = JSON.stringify([...new Set(text.match(/\b[a-z]+\b/gi))].filter((name) => name !== 'yield'));
    return text.replaceAll('mark()', () => `report('${file}', ${names}, ($) => eval($))`);
  });
  const { stdout, stderr } = await node(project({ ...reporting, 'main.js': ORACLE + mainOf(files) }), 'main.js');
  t.equal(stderr, '');
  return stdout.trim().split('\n').map(JSON.parse);
}

const traced = (text) => text.replaceAll('mark()', 'isNaN(0)');
const record = (files, valueBudget = 1e7) =>
  recordRun(
    { cwd: project(files), program: 'main.js', output: 'ignore' },
    { elision: Elision.None, valueBudget, watches: [] },
  );

function momentsOf({ trace, streams: [stream] }) {
  const isMark = trace.sites.map(
    (each) => each?.site.kind === 'call' && each.file.quote(each.site.span) === 'isNaN(0)',
  );
  const moments = [];
  stream.forEachStep((step, site) => isMark[site] && moments.push({ stream, step }));
  return moments;
}

function seenAt(recording, moment) {
  const frames = framesOf(recording);
  const stack = frames.stackAt(moment).map(({ located }) => located);
  const file = stack[0].file.path;
  const values = frames.variablesAt(moment).map(({ name, value }) => [name, value?.value ?? value?.text]);
  return {
    file,
    lines: stack.filter((each) => each.file.path === file).map(({ site }) => site.lines[0]),
    variables: Object.fromEntries(values.filter(([, value]) => /number|string/.test(typeof value))),
  };
}

const files = Object.fromEntries([
  ...Object.entries(CASES).map(([name, text]) => [`${name}.js`, text]),
  ...Array.from({ length: SEEDS }, (_, seed) => [
    `seed ${seed}.js`,
    `'use strict';${generated(randomSource(7919 * (seed + 1)))}`,
  ]),
]);
const expected = await expectedOf(files);
const recording = await record({ ...mapValues(files, traced), 'main.js': mainOf(files) });
const packed = (whole, marks = [], most = 1e7) => fromJson(toJson(pack(whole, [], marks, most)));

for (const [where, asked] of [
  ['a run', recording],
  ['a page', unpack(packed(recording)).recording],
]) {
  t.test(where, async (t) => {
    const seen = momentsOf(asked).map((moment) => seenAt(asked, moment));
    t.equal(seen.length, expected.length);
    for (const [file, text] of Object.entries(files)) {
      const unknown = /unknown: (\w+)/.exec(text)?.[1];
      const [ours, theirs] = [seen, expected].map((marks) => marks.filter((mark) => mark.file === file));
      const wanted = theirs.map((mark) => ({ ...mark, variables: { ...mark.variables } }));
      for (const { variables } of wanted) delete variables[unknown];
      const wrong = wanted.findIndex((mark, i) => !isDeepStrictEqual(mark, ours[i]));
      t.ok(wanted.length > 0 && wrong < 0, file, { found: ours[wrong], wanted: wanted[wrong], mark: wrong, text });
    }
  });
}

for (const [stride, room] of [
  [7, 20],
  [3, 8],
  [41, 100],
]) {
  t.test(`a page with ${room} steps for one mark in ${stride} shows less, but nothing else`, async (t) => {
    const moments = momentsOf(recording);
    const chosen = [...moments.keys()].filter((i) => i % stride === 0);
    const run = packed(
      recording,
      chosen.map((i) => moments[i]),
      room * chosen.length,
    );
    t.ok(run.steps.kept < run.steps.all);
    const part = unpack(run).recording;
    const shown = chosen.flatMap((i, place) => {
      const { file, variables } = seenAt(part, { stream: part.streams[0], step: run.marks[place].step });
      return Object.entries(variables).map(([name, value]) => ({
        file,
        name,
        value,
        right: expected[i].variables[name],
      }));
    });
    t.ok(shown.length > chosen.length / 4);
    t.same(
      shown.filter(({ value, right }) => value !== right),
      [],
    );
  });
}

/** Each variable of each frame, at each mark. */
function listed(asked) {
  const frames = framesOf(asked);
  return momentsOf(asked).map((moment) =>
    frames.stackAt(moment).map((frame) => {
      const variables = frames.variablesAt(frame, moment.step);
      const textOf = ({ name, value, scope }) => `${scope} ${name}=${value && preview(moment.stream.values, value)}`;
      return `${frame.function}: ${variables.map(textOf).join(', ')}`;
    }),
  );
}

t.test('outer frames, objects, modules and calls', async (t) => {
  const asked = await record({
    'package.json': '{ "type": "module" }',
    'main.js': [
      "import { add, total } from './list.js';",
      'const list = [1];',
      'add(list);',
      'setImmediate(() => isNaN(0));',
    ],
    'list.js': [
      'export let total = 0;',
      'export function add(to) {',
      '  [5].forEach((n) => { to.push(n); total++; isNaN(0); to.pop(); });',
      '}',
    ],
  });
  t.same(listed(asked), [
    [
      '(anonymous):3: local n=5, closure to=[1, 5], top level total=1',
      'add: local to=[1, 5], top level total=1',
      'undefined: top level list=[1, 5]',
    ],
    ['(anonymous):4: top level list=[1]'],
  ]);
  const calls = momentsOf(asked).map((moment) => framesOf(asked).callOf(moment));
  const located = calls.map(({ stream, step }) => asked.trace.sites[stream.siteOf(step)]);
  t.same(
    located.map(({ file, site }) => file.quote(site.target)),
    ['[5].forEach', 'setImmediate'],
  );
});

t.test('what has changed since the values ended has no value', async (t) => {
  const text = 'const list = [], fixed = 1; let n = 0;\nwhile (n < 100) list.push(n++);\nisNaN(0);';
  const asked = await record({ 'main.js': text }, 20);
  for (const each of [asked, unpack(packed(asked)).recording])
    t.same(listed(each), [['undefined: top level list=undefined, top level fixed=1, top level n=undefined']]);
});

t.test('behind a source map, variables have the names of the source', async (t) => {
  const source = `
    function counter(start: number) {
      let count: number = start;
      return () => { count += 1; { const inner = count * 2; console.log(inner); } isNaN(0); return start; };
    }
    counter(500)(), counter(10)();`;
  const options = { loader: 'ts', sourcefile: 'main.ts', sourcemap: 'inline', minifyIdentifiers: true };
  const { code } = transformSync(source, options);
  t.notMatch(code.split('//#')[0], 'start');
  const asked = onSources(await record({ 'main.js': code, 'main.ts': source }));
  for (const each of [asked, unpack(packed(asked)).recording])
    t.same(
      momentsOf(each).map((moment) => seenAt(each, moment)),
      [500, 10].map((start) => ({ file: 'main.ts', lines: [4, 6], variables: { start, count: start + 1 } })),
    );
});

for (const name of ['version-1', 'version-1-tests', 'version-1-window']) {
  t.test(`in ${name}.trace, a variable that has just been written has that write`, async (t) => {
    const saved = openRecording(path.join(ROOT, 'test/formats'), `${name}.trace`);
    const { sites } = saved.facts.scopes();
    const writes = [];
    for (const stream of saved.streams)
      stream.forEachStep((step, site) => sites[site]?.writes !== undefined && writes.push({ stream, step }));
    const lost = writes.filter(
      (write) =>
        !framesOf(saved)
          .variablesAt(write)
          .some(({ step }) => step === write.step),
    );
    t.ok(writes.length > 0);
    t.same(
      lost.map(({ step }) => step),
      [],
    );
  });
}
