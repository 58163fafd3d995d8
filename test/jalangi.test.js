// Jalangi2 itself is the reference: each of its sample analyses must report the same under both tools.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { node, project, ROOT, whyslice } from './support/project.js';

const JALANGI = path.join(ROOT, 'node_modules/jalangi2/src/js');
const CASES = path.join(import.meta.dirname, 'cases/jalangi');
const files = Object.fromEntries(fs.readdirSync(CASES).map((name) => [name, fs.readFileSync(path.join(CASES, name))]));
const sample = (name) => path.join(JALANGI, 'sample_analyses', `${name}.js`);
const BASE = [sample('ChainedAnalyses'), path.join(JALANGI, 'runtime/SMemory.js')];

/** Each tool gets a folder of its own, as Jalangi2 writes beside the sources. */
function underBoth(analyses, program, outputOf = ({ stdout }) => stdout) {
  const flags = analyses.flatMap((file) => ['--analysis', file]);
  const tools = [
    (cwd) => node(cwd, path.join(JALANGI, 'commands/jalangi.js'), '--inlineIID', '--inlineSource', ...flags, program),
    (cwd) => whyslice(cwd, 'run', '--strict', ...flags, program),
  ];
  return Promise.all(
    tools.map(async (tool) => {
      const cwd = project(files);
      const ran = await tool(cwd);
      return { status: ran.status, lines: outputOf(ran, cwd).replaceAll(`${cwd}/`, '').split('\n') };
    }),
  );
}

const plain = (await node(project(files), 'shop.js')).stdout.split('\n');

const DLINT = [
  'CheckNaN',
  'CompareFunctionWithPrimitives',
  'ConcatUndefinedToString',
  'FunCalledWithMoreArguments',
  'ShadowProtoProperty',
  'UndefinedOffset',
];
const PLDI = [
  'BranchCoverage',
  'ChangeSematicsOfMult',
  'CheckUndefinedConcatenatedToString',
  'CountObjectsPerAllocationSite',
  'LogLoadStore',
];
const SAMPLES = [
  ...DLINT.map((name) => ['dlint/Utils', `dlint/${name}`]),
  ...PLDI.map((name) => [`pldi16/${name}`]),
  ['tutorial/BranchCoverage'],
  ['scratch/SmemTest'],
  ['ScriptLocal'],
];

/** Jalangi2 has no place for some of the operations that it makes up, and a wrong one for that of a `case`. */
function sameLines(t, [theirs, ours]) {
  const UNPLACED = /:iid\d+\)|^binary(Pre)? "===" .* true false @/;
  const placeless = (line) => line.replace(/:(iid\d+|\d+:\d+:\d+:\d+)\)/g, ')');
  t.equal(theirs.status, 0);
  t.equal(ours.status, 0);
  t.same(
    ours.lines.map((line, i) => (UNPLACED.test(theirs.lines[i]) ? placeless(line) : line)),
    theirs.lines.map((line) => (UNPLACED.test(line) ? placeless(line) : line)),
  );
}

for (const names of SAMPLES) {
  t.test(names.at(-1), async (t) => {
    const both = await underBoth([...BASE, ...names.map(sample)], 'shop.js');
    t.notSame(both[0].lines, plain, 'it has found something');
    sameLines(t, both);
  });
}

for (const name of ['pldi16/BackTrackLoop', 'tutorial/BacktrackLoop']) {
  t.test(name, async (t) => {
    const both = await underBoth([sample(name)], 'backtrack.js');
    t.ok(both[0].lines.includes('round 3'));
    sameLines(t, both);
  });
}

for (const [name, finding] of [
  ['pldi16/SkipFunction', /^spared$/m],
  ['pldi16/LogLoadStoreAlloc', /Store 'state' of object allocated at\(evil\.js:1:/],
]) {
  t.test(name, async (t) => {
    const both = await underBoth([...BASE, sample(name)], 'evil.js');
    t.match(both[0].lines.join('\n'), finding);
    sameLines(t, both);
  });
}

t.test('datatraces/LogData, apart from the ids of sites', async (t) => {
  const log = (_, cwd) => fs.readFileSync(path.join(cwd, 'trace.log'), 'utf8').replace(/^([GPRWCE],\d+),\d+/gm, '$1');
  const both = await underBoth(
    [...BASE, sample('datatraces/TraceWriter'), sample('datatraces/LogData')],
    'evil.js',
    log,
  );
  t.ok(both[0].lines.length > 8);
  sameLines(t, both);
});

t.test('dsjs/Dsjs', async (t) => {
  const page = (_, cwd) => fs.readFileSync(path.join(cwd, 'index.html'), 'utf8').replaceAll('_jalangi_', '');
  sameLines(t, await underBoth([...BASE, sample('dsjs/Dsjs')], 'shop.js', page));
});

t.test('every callback comes in the same order, with the same arguments and place', async (t) => {
  const both = await underBoth(['every-callback.js'], 'shop.js');
  t.ok(both[0].lines.length > 500);
  sameLines(t, both);
});

t.test('they run unchanged on modern TypeScript', async (t) => {
  const cwd = project({
    'package.json': '{ "type": "module" }',
    'main.ts': [
      'class Cart {',
      '  #prices = new Map<string, number>();',
      '  async total(...names: string[]): Promise<number> {',
      '    let sum = 0;',
      '    for (const name of names) sum += (await this.#prices.get(name))! * 2;',
      '    return sum;',
      '  }',
      '}',
      "const [sum] = await Promise.all([new Cart().total('tea'), new Cart()?.total()]);",
      'console.log(sum);',
    ],
  });
  const analyses = [...BASE, ...['dlint/Utils', 'dlint/CheckNaN', 'scratch/SmemTest'].map(sample)];
  const { stdout, status } = await whyslice(
    cwd,
    'run',
    '--strict',
    'main.ts',
    ...analyses.flatMap((file) => ['--analysis', file]),
  );
  t.equal(status, 0);
  t.match(stdout, /^NaN$/m);
  t.match(stdout, /Observed NaN at \(.*main\.ts:5:38:5:73\)/);
});
