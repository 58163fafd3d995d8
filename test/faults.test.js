// Each fault ends in a right answer or a clear error, and leaves nothing behind.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { Words } from '../dist/trace/words.js';
import { slice } from '../dist/index.js';
import { Marks } from '../dist/slicer/closure/marks.js';
import { randomSource } from './support/programs.js';
import { CLI, linesOf, node, project, ROOT, start, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const LOOP = ['let sum = 0;', 'let other = 0;', 'for (let i = 0; i < 3e6; i++) sum += i;', 'console.log(sum);'];
const emptyFolder = () => fs.mkdtempSync(path.join(project({}), 'temporary-'));
const within = (TMPDIR, cwd, ...args) => start(cwd, [CLI, ...args], { TMPDIR }).ended;

t.test('a program that is killed', async (t) => {
  const [temporary, cwd] = [
    emptyFolder(),
    project({ 'app.js': ['const a = 1;', 'const b = a + 1;', 'process.kill(process.pid, "SIGKILL");'] }),
  ];
  t.match(await within(temporary, cwd, 'run', 'app.js', '--out', 'a.trace'), { status: 137 });
  const result = await slice({ cwd, trace: 'a.trace', at: 'app.js:2:b' });
  t.same(linesOf(result), [1, 2]);
  t.match(result.warnings, [{ code: 'interrupted' }]);
  t.same(fs.readdirSync(temporary), []);
  t.equal(fs.statSync(path.join(cwd, 'a.trace')).mode & 0o777, 0o600, 'only its owner can read the trace');
});

t.test('two runs that save to one file leave one whole trace', async (t) => {
  const [temporary, cwd] = [
    emptyFolder(),
    project({ 'app.js': ['const given = process.argv[2];', 'const twice = given + given;'] }),
  ];
  const runs = await Promise.all(
    ['a', 'b'].map((word) => within(temporary, cwd, 'run', '--out', 'a.trace', '--', 'node', 'app.js', word)),
  );
  t.match(runs, [{ status: 0 }, { status: 0 }]);
  t.match((await slice({ cwd, trace: 'a.trace', at: 'app.js:2:twice' })).criteria, [{ value: /^"(aa|bb)"$/ }]);
  t.same([...fs.readdirSync(temporary), ...fs.readdirSync(cwd)], ['a.trace', 'app.js', 'package.json']);
});

t.test('a temporary folder that is missing', async (t) => {
  const ran = await within('/nowhere/at/all', project({ 'app.js': LOOP }), 'run', 'app.js');
  t.match(ran, { status: 2, stderr: /Cannot write to the temporary folder[^]*TMPDIR/ });
});

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', emptyFolder()]).status === 0;

t.test('a disk that is really full', { skip: !canMount && 'needs to mount a small disk' }, (t) => {
  const cwd = project({ 'app.js': LOOP });
  const script = 'mount -t tmpfs -o size=$0 none "$TMPDIR" && "$@"; echo "status $? left $(ls "$TMPDIR")"';
  const sliceOn = (size, line) =>
    spawnSync(
      'unshare',
      ['-rm', 'sh', '-c', script, size, process.execPath, CLI, 'slice', 'app.js', '--at', `app.js:${line}:sum`],
      {
        ...{ cwd, encoding: 'utf8' },
        env: { ...process.env, TMPDIR: emptyFolder() },
      },
    );
  t.match(sliceOn('8m', 4), {
    stdout: /^status 2 left \n$/,
    stderr: /^4499998500000\n[^]*Recording stopped early: ENOSPC/,
  });
  t.match(sliceOn('8m', 1), { stdout: /`sum` 0[^]*status 0 left \n$/, stderr: /Recording stopped early/ });
  t.match(sliceOn('16k', 4), { stdout: /^status 2 left \n$/, stderr: /Cannot write to the temporary folder.*ENOSPC/ });
  t.end();
});

t.test('a line that runs millions of times keeps its last value', async (t) => {
  const result = await slice({
    cwd: project({ 'app.js': LOOP }),
    program: 'app.js',
    at: 'app.js:3:sum',
    output: 'ignore',
  });
  t.match(result.criteria, [{ occurrence: 3e6, value: '4499998500000' }]);
  t.same(linesOf(result), [1, 3]);
});

t.test('a file past a limit runs plain with a warning, or is refused', SLOW, async (t) => {
  const cwd = project({
    'large.js': `console.log("ran");//${'x'.repeat(25 * 2 ** 20)}`,
    'deep.js': `const x = ${'['.repeat(4000)}${']'.repeat(4000)};console.log("ran");`,
    'abyss.js': `x = ${'['.repeat(1e6)}${']'.repeat(1e6)}`,
  });
  t.match(await whyslice(cwd, 'run', 'large.js'), { status: 0, stdout: 'ran', stderr: 'larger than 24 MB' });
  t.match(await whyslice(cwd, 'slice', 'large.js', '--at', 'large.js:1'), { status: 2, stderr: 'larger than 24 MB' });
  t.match(await whyslice(cwd, 'run', 'deep.js'), { status: 0, stdout: 'ran', stderr: /nests 400\d levels deep/ });
  t.match(await whyslice(cwd, 'run', 'abyss.js', '--strict'), { status: 2, stderr: 'brackets deep' });
  t.match(await whyslice(cwd, 'graph', 'abyss.js'), { status: 2, stderr: 'brackets deep' });
});

t.test('words that have made way are read again', (t) => {
  const read = (target, at) => void (target.length > 0 && (new Int32Array(target.buffer)[0] = at / 4));
  const words = new Words({ length: 4 * 5000 * 2 ** 14 + 4, read });
  const firsts = Array.from({ length: 5001 }, (_, page) => page * 2 ** 14);
  const order = [...firsts, ...firsts.slice(0, 2000), ...firsts.toReversed()];
  t.same(
    order.filter((at) => words.at(at) !== at),
    [],
  );
  t.equal(words.at(words.length), 0);
  t.end();
});

t.test('marks are found again, forwards and backwards', (t) => {
  const random = randomSource(1);
  const [marks, flags] = [new Marks(1e5), new Map()];
  for (let step = 2; step < 1e5; step += 2 + random(random(9) === 0 ? 90 : 3)) flags.set(step, 1 + random(7));
  for (const [step, each] of flags) marks.add(step, each);
  const [forwards, backwards] = [[], []];
  marks.forEach((step) => forwards.push([step, marks.at(step)]));
  for (let step = marks.before(1e5 + 1); step > 0; step = marks.before(step)) backwards.unshift(step);
  t.same(forwards.join(), [...flags].join());
  t.same(backwards.join(), [...flags.keys()].join());
  t.end();
});

t.test("V8's own functions still work after the collector has flushed idle code", async (t) => {
  const natives = pathToFileURL(path.join(ROOT, 'dist/analysis/natives.js'));
  const cwd = project({ 'a.mjs': `import { toFast } from '${natives}'; gc(); gc(); console.log(toFast({ a: 1 }).a);` });
  t.match(await node(cwd, '--expose-gc', '--stress-flush-code', 'a.mjs'), { stdout: '1\n', status: 0 });
});
