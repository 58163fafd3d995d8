// The index of frames and variables agrees with what the engine says of the same program when that is not traced.
import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { Elision } from '../dist/analysis/host.js';
import { recordRun } from '../dist/runners/recordings.js';
import { fromJson, toJson } from '../dist/slicer/portable/format.js';
import { pack } from '../dist/slicer/portable/pack.js';
import { unpack } from '../dist/slicer/portable/unpack.js';
import { framesOf } from '../dist/trace/frames.js';
import { CASES, generated } from './support/frames.js';
import { node, project } from './support/project.js';

const SEEDS = Number(process.env.SEEDS ?? (process.env.THOROUGH ? 300 : 30));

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
const record = (cwd, program = 'main.js') =>
  recordRun({ cwd, program, output: 'ignore' }, { elision: Elision.None, valueBudget: 1e7, watches: [] });

function momentsOf({ trace, streams: [stream] }) {
  const isMark = trace.sites.map(
    (each) => each?.site.kind === 'call' && each.file.quote(each.site.span) === 'isNaN(0)',
  );
  const moments = [];
  stream.forEachStep((step, site) => isMark[site] && moments.push({ stream, step }));
  return moments;
}

function seenAt(recording, moment, frame = moment) {
  const frames = framesOf(recording);
  const stack = frames.stackAt(moment).map(({ located }) => located);
  const file = stack[0].file.path;
  const values = frames.variablesAt(frame, moment.step).map(({ name, value }) => [name, value?.value ?? value?.text]);
  return {
    file,
    lines: stack.filter((each) => each.file.path === file).map(({ site }) => site.lines[0]),
    variables: Object.fromEntries(values.filter(([, value]) => /number|string/.test(typeof value))),
  };
}

function randomFrom(seed) {
  let state = seed * 7919;
  return (below) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 12) % below;
}

const files = Object.fromEntries([
  ...Object.entries(CASES).map(([name, text]) => [`${name}.js`, text]),
  ...Array.from({ length: SEEDS }, (_, seed) => [`seed ${seed}.js`, `'use strict';${generated(randomFrom(seed + 1))}`]),
]);
const expected = await expectedOf(files);
const recording = await record(project({ ...mapValues(files, traced), 'main.js': mainOf(files) }));
const carried = (most) => unpack(fromJson(toJson(pack(recording, [], [], most)))).recording;

for (const [where, asked] of [
  ['a run', recording],
  ['a page', carried(1e7)],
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
