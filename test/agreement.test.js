// A click in a page is answered from the steps that its line made anyway, and `--at` from a watch. They must agree.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import t from 'tap';
import { Elision } from '../dist/analysis/host.js';
import { recordRun } from '../dist/runners/recordings.js';
import { Predicates } from '../dist/slicer/criteria/named-predicates.js';
import { resolve } from '../dist/slicer/criteria/resolve.js';
import { fromJson, toJson } from '../dist/slicer/portable/format.js';
import { pack } from '../dist/slicer/portable/pack.js';
import { Slicing } from '../dist/slicer/slicing.js';
import { casesIn } from './support/cases.js';
import { project, ROOT } from './support/project.js';
import { isThorough } from './support/thorough.js';

t.jobs = 2;

const outfile = path.join(project({}), 'page.mjs');
const contents = ['run', 'picks', 'question'].map((name) => `export * from './viz/page/data/${name}.ts';`).join('');
await build({ stdin: { contents, resolveDir: ROOT }, bundle: true, format: 'esm', outfile });
const { Run, PageQuestion, evaluationsOf, previewOf, textOf } = await import(pathToFileURL(outfile));

/** Each way in which an operand can be further from a step than it seems. */
const OPERANDS = `function cost(price, tax, vip, limit) {
  const total = vip ? price + tax : price;
  const room = (vip && limit + 1) || tax - 1;
  log(limit);
  return total + room - price * 2;
}
function log(value) {}
function factorial(n) {
  if (n < 2) return 1;
  return n * factorial(n - 1);
}
const list = [1];
list.push(2);
const text = 'of ' + list;
const box = { list, get size() {
  return this.list.length;
} };
const { list: [first, ...others], missing = first + 1, ...rest } = box;
let i = 0;
const old = i++ + 1;
const picked = list[i - first] + box.size;
const none = box.none?.length ?? box?.list.length;
let cached;
cached ||= text +
  old;
console.log(
  cost(100, 8, true, 3), cost(100, 8, false, 3),
  factorial(3), picked, none, cached, others, missing, rest, 'list' in box,
);
`;

/** Asks the example server for each of its routes. */
const shopper = (port) => `process.env.PORT = ${port};
console.log = async (url) => {
  for (const route of ['quote/tea?coupon=1', 'items/tea', 'primes/6']) await fetch(url + '/' + route);
  process.exit();
};
require('./server.cjs');
`;

async function exampleOf(name) {
  const [cwd, program] = [path.join(ROOT, 'examples', path.dirname(name)), path.basename(name)];
  if (program !== 'server.cjs') return { cwd, program };
  // Both runs must have the same port, as it is among their values.
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const shop = project({ 'main.cjs': shopper(port), [program]: fs.readFileSync(path.join(cwd, program)) });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(shop, 'node_modules'), 'junction');
  return { cwd: shop, program: 'main.cjs' };
}

// A module that has tests is run by those.
const examples = fs
  .readdirSync(path.join(ROOT, 'examples'), { recursive: true })
  .filter((name, _, all) => /\.c?[jt]s$/.test(name) && !all.includes(name.replace(/\.\w+$/, '.test.js')));
const cases = casesIn('slices').filter(({ name, entry }) => name === entry);
const programs = [
  { name: 'operands', options: () => ({ cwd: project({ 'main.cjs': OPERANDS }), program: 'main.cjs' }) },
  ...examples
    .filter((name) => isThorough || name === 'cart.ts')
    .map((name) => ({ name, options: () => exampleOf(name) })),
  ...cases
    .filter((_, turn) => isThorough || turn % 12 === 0)
    .map(({ name, stage }) => ({ name, options: () => ({ cwd: stage(), program: name }) })),
];

const PLAN = { elision: Elision.None, valueBudget: 1e6 };
const placeOf = ({ file, line }) => `${file}:${line}`;

/** Each clickable value, with the criterion that names it and no other. */
function clicksIn(run) {
  const all = run.files.flatMap((file) =>
    Array.from({ length: file.lines.count }, (_, i) => run.spotsOn(file, i + 1))
      .flat()
      .map((spot) => {
        const [start, end] = spot.span;
        const criterion = { line: file.lines.lineOf(start), expression: file.source.text.slice(start, end), start };
        return [`${file.path} ${spot.kind} ${spot.span}`, { file, spot, criterion }];
      }),
  );
  return [...new Map(all).values()];
}

function answerOf(slicing) {
  const graph = slicing.graph({ maxNodes: Infinity });
  const { lines, criteria } = slicing.data;
  const [{ occurrence, occurrences, value }] = criteria;
  // A node goes by where its statement starts and ends.
  const isInSource = (id) => {
    const [, name, ...span] = /^(.*)@(\d+)-(\d+)$/.exec(id);
    const [first, last] = span.map((offset) => slicing.recording.fileNamed(name).lines.lineOf(Number(offset)));
    return lines.some(({ file, line }) => file === name && line >= first && line <= last);
  };
  return {
    lines: lines.map(placeOf),
    nodes: [...new Set(graph.nodes().map((id) => placeOf(graph.node(id))))].sort(),
    onlyInGraph: graph.nodes().filter((id) => !isInSource(id)),
    occurrence,
    occurrences,
    value,
  };
}

async function pageOf(options) {
  const packed = fromJson(toJson(pack(await recordRun(options, PLAN), [])));
  return Run.of({ packed, forces: [] });
}

const clickOn = (run, { file, spot }, occurrence) =>
  new PageQuestion(run, { at: [textOf({ file: file.path, ...spot, occurrence })], only: 0, direction: 'backward' });

let [values, approximate] = [0, 0];

async function compare(t, program) {
  const options = { ...(await program.options()), output: 'ignore' };
  const run = await pageOf(options);
  const clicks = clicksIn(run);
  // The head of a `case` is no expression, so it is asked for as a predicate.
  const watched = clicks.filter(({ criterion }) => !/^case\b/.test(criterion.expression));
  const watches = watched.map(({ file, criterion }) => ({ path: path.join(options.cwd, file.path), ...criterion }));
  const live = await recordRun(options, { ...PLAN, watches });
  const startOf = (click, { via, number }) =>
    watched.includes(click)
      ? { kind: 'line', file: click.file.path, ...click.criterion, watch: watched.indexOf(click), occurrence: number }
      : { kind: 'predicate', chosen: { predicate: new Predicates(options.cwd).of(via.located), instances: [number] } };

  const [found, wanted] = [{}, {}];
  for (const click of clicks) {
    const all = evaluationsOf(run, click.file, click.spot);
    const questions = [...new Set([1, all.length])].map((occurrence) => [occurrence, clickOn(run, click, occurrence)]);
    const exact = questions.filter(([, question]) => question.findings('full')[0].warnings.length === 0);
    // These programs are about the objects of Node's, of whose insides a trace has only the top.
    if (!program.name.startsWith('boundary-')) {
      values++;
      if (exact.length < questions.length) approximate++;
    }
    for (const [occurrence, question] of exact) {
      for (const kind of ['full', 'data']) {
        const page = answerOf(question.slicing(kind, 'union'));
        const at = answerOf(new Slicing(live, resolve(live, startOf(click, all[occurrence - 1]), kind), kind));
        const { line, expression, start } = click.criterion;
        const name = `${kind} slice of ${click.file.path}:${line}:${expression} at ${start}, occurrence ${occurrence}`;
        // The state of a promise, a generator or a URL is known only where it was written down, as for a watched value.
        const isBare =
          /^(Promise|Generator|URL)(?: \{…?\})?$/.test(page.value) && at.value.startsWith(page.value.split(' ')[0]);
        found[name] = { ...page, value: isBare ? at.value : (page.value ?? at.value) };
        wanted[name] = { ...at, onlyInGraph: [] };
      }
    }
  }
  t.ok(Object.keys(found).length > 0, `${clicks.length} values`);
  t.strictSame(found, wanted);
}

await Promise.all(programs.map((program) => t.test(program.name, (t) => compare(t, program))));
t.ok(approximate <= values / 40, `${approximate} of ${values} values say that their answer is approximate`);

t.test('an operator has its value, or else shows those of its operands', async (t) => {
  const run = await pageOf({ ...programs[0].options(), output: 'ignore' });
  const [file] = run.files;
  const spotOf = (text) => ({ kind: 'value', span: [OPERANDS.indexOf(text), OPERANDS.indexOf(text) + text.length] });
  const shown = (text) => previewOf(evaluationsOf(run, file, spotOf(text))[0]);
  t.same(['price + tax', 'limit + 1', 'tax - 1', "'of ' + list"].map(shown), ['108', '4', '7', '"of 1,2"']);
  t.equal(shown('price * 2'), '(from price = 100)');
  const { findings, data } = clickOn(run, { file, spot: spotOf('price + tax') }, 0).slicing('data', 'union');
  t.same(findings[0].warnings, []);
  t.same(
    data.lines.map(({ line }) => line),
    [1, 2, 27],
  );
});

t.test('the graph of an operand tells its data from its control', async (t) => {
  const run = await pageOf({ ...(await exampleOf('cart.ts')), output: 'ignore' });
  const click = clicksIn(run).find(({ criterion }) => criterion.line === 14 && criterion.expression === 'member');
  const graph = clickOn(run, click, 0).slicing('full', 'union').graph({});
  const edges = graph.inEdges(graph.nodes().find((id) => graph.node(id).isCriterion));
  t.same(edges.map((edge) => [graph.node(edge.v).line, edge.name, ...graph.edge(edge).labels].join(' ')).sort(), [
    '27 control',
    '7 data member',
  ]);
});
