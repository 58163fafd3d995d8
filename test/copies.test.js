// Nothing in a copy leads to the real project. Each flip aims only at folders that the test has made.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { switchPredicates } from '../dist/index.js';
import { Copies } from '../dist/runners/rerun/copies.js';
import { mayLoadPackages } from '../dist/runners/rerun/packages.js';
import { CLI, project, shell, start } from './support/project.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const PNPM = 'app/node_modules/.pnpm/stored@1.0.0/node_modules';

/** A project in `app`, with every kind of link. Each file holds "mine". */
function linkedProject(files = {}) {
  const mine = ['app/data/db', 'app/packages/own/db', 'app/node_modules/plain/db', `${PNPM}/stored/db`];
  const outside = ['shared/db', 'lone.db', 'node_modules/above/db'];
  const home = project({
    ...Object.fromEntries([...mine, ...outside].map((name) => [name, 'mine'])),
    'app/package.json': '{}',
    'app/.git/HEAD': '',
    ...files,
  });
  const links = {
    alias: 'app',
    'app/absolute': `${home}/app/data`,
    'app/aliased': `${home}/alias/data`,
    'app/around': '../app/data',
    'app/chained': `${home}/hop`,
    hop: 'app/data',
    'app/deep': 'node_modules/own/../../data',
    'app/up': '..',
    'app/root': `${home}/alias`,
    'app/dangling': `${home}/alias/data/new`,
    'app/loop': 'loop',
    'app/shared': '../shared',
    'shared/back': '../app/data',
    'app/lone.db': `${home}/lone.db`,
    'app/node_modules/own': '../packages/own',
    'app/node_modules/stored': '.pnpm/stored@1.0.0/node_modules/stored',
    [`${PNPM}/own`]: `${home}/app/packages/own`,
    'app/node_modules/plain/project': '../..',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(home, name));
  fs.linkSync(`${home}/app/data/db`, `${home}/app/hard`);
  const contents = () => [...mine, ...outside].map((name) => fs.readFileSync(path.join(home, name), 'utf8'));
  return { home, cwd: path.join(home, 'app'), contents };
}

function* filesIn(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    yield path.join(folder, entry.name);
    if (entry.isDirectory()) yield* filesIn(path.join(folder, entry.name));
  }
}

function copiesOf(t, root) {
  const copies = new Copies({ root, needsPackages: true }, () => false);
  t.teardown(() => copies.remove());
  return copies;
}

t.test('no link in a copy, hard or symbolic, leads to the project', async (t) => {
  const { home, cwd } = linkedProject();
  const copies = copiesOf(t, cwd);
  const real = new Set([...filesIn(home)].map((file) => fs.lstatSync(file).ino));
  for (const { confinement } of [await copies.add(), await copies.add()]) {
    const reachable = [...filesIn(confinement.home)].filter((file) => fs.existsSync(file));
    t.same(
      reachable.filter((file) => real.has(fs.statSync(file).ino)),
      [],
    );
    for (const folder of [
      'absolute',
      'aliased',
      'around',
      'chained',
      'deep',
      'up/app/data',
      'root/data',
      'shared/back',
    ])
      t.equal(fs.realpathSync.native(`${confinement.copy}/${folder}`), `${confinement.copy}/data`, folder);
    t.notOk(fs.existsSync(`${confinement.copy}/.git`));
  }
});

t.test('a program that a flip starts changes only the copy, by whatever way it goes', async (t) => {
  const { home, cwd, contents } = linkedProject({ 'app/node_modules/plain/index.js': 'exports.home = __dirname;' });
  const large = path.join(cwd, 'large.db');
  fs.writeFileSync(large, Buffer.alloc(25e6, 'mine'));
  const folders = [
    ...['absolute', 'aliased', 'around', 'chained', 'deep', 'shared', 'shared/back', '../node_modules/above'],
    ...['plain', 'plain/../../data', 'plain/project/data', 'own', 'stored', 'stored/../own'].map(
      (name) => `node_modules/${name}`,
    ),
    ...['$PROJECT/data', `${cwd}/data`, `${home}/alias/data`],
  ];
  const files = [...folders.map((folder) => `${folder}/db`), 'hard', 'lone.db', 'large.db', 'dangling'];
  const script = `set -e; for file in ${files.join(' ')}; do echo spoilt > $file; done; echo tried all`;
  fs.writeFileSync(
    path.join(cwd, 'main.js'),
    [
      'const { execSync, execFileSync, spawn } = require("node:child_process");',
      'if (1 > 2) {',
      `  execSync(${JSON.stringify(script)}, { stdio: "inherit" });`,
      '  execFileSync("rm", ["-r", require("plain").home + "/../../data"]);',
      `  spawn("rm", ["db"], { cwd: ${JSON.stringify(`${cwd}/packages/own`)} });`,
      '}',
    ].join('\n'),
  );
  const args = [CLI, 'switch', 'main.js', '--force', 'main.js:2=true', '--format', 'json'];
  const { stdout } = await start(cwd, args, { PROJECT: `${home}/alias` }).ended;
  t.match(JSON.parse(stdout).forced, { output: { after: 'tried all\n' }, results: [{ after: 'passed' }] });
  t.same(new Set(contents()), new Set(['mine']));
  t.equal(fs.statSync(large).size, 25e6);
  t.notOk(fs.existsSync(`${cwd}/data/new`));
});

t.test('what a run has done to packages is undone, and does not reach a later copy', async (t) => {
  const { cwd } = linkedProject({ 'app/node_modules/plain/lib/deep/index.js': 'mine' });
  const copies = copiesOf(t, cwd);
  const first = await copies.add();
  const inCopy = ({ confinement }, name) => path.join(confinement.copy, 'node_modules', name);
  fs.rmSync(inCopy(first, 'plain/lib/deep'), { recursive: true });
  fs.writeFileSync(inCopy(first, 'plain/db'), 'spoilt');
  fs.writeFileSync(inCopy(first, 'plain/db-journal'), '');
  const second = await copies.add();
  first.isDirty = true;
  await copies.mend(first);
  for (const sandbox of [first, second]) {
    for (const name of ['plain/db', 'plain/lib/deep/index.js'])
      t.equal(fs.readFileSync(inCopy(sandbox, name), 'utf8'), 'mine');
    t.notOk(fs.existsSync(inCopy(sandbox, 'plain/db-journal')));
  }
  t.equal(...[first, second].map((sandbox) => fs.statSync(inCopy(sandbox, 'stored/db')).ino), 'the rest is shared');
});

t.test('packages are left out only if no code can come to them', async (t) => {
  const cwd = project({ 'plain.js': 'require("node:fs");', 'lazy.js': 'exports.load = () => require("ms");' });
  const mayLoad = (text, name = 'main.js') => mayLoadPackages(new Map([[path.join(cwd, name), text]]));
  for (const text of ['import fs from "fs";', 'require("./plain");', 'require("./package.json");', 'Array.from("ms");'])
    t.notOk(mayLoad(text), text);
  for (const text of [
    ...['import "ms";', 'export * from "ms";', 'import("#own");', 'require("./lazy.js");', 'require("./missing.js");'],
    ...['require(name);', 'require("./" + name);', 'require.resolve("ms");', 'read("node_modules/ms/readme.md");'],
    'require("node:child_process");',
  ])
    t.ok(mayLoad(text), text);
  t.ok(mayLoad('<p />', 'main.jsx'));
});

t.test('a package that only the flipped branch loads is there', async (t) => {
  const cwd = project({
    'node_modules/answer/index.js': 'module.exports = "yes";',
    'lazy.js': 'module.exports = require("answer");',
    'main.js': ['const answer = 1 > 2 ? require("./lazy.js") : "no";', 'require("node:assert").equal(answer, "yes");'],
  });
  t.match((await switchPredicates({ cwd, program: 'main.js', output: 'ignore' })).critical, [{ line: 1 }]);
});

const SUITE = {
  'fee.js': ['exports.fee = (weight) => {', '  if (weight > 6) return 7;', '  return 5;', '};'],
  'fee.test.js': [
    'const assert = require("node:assert"), test = require("node:test"), { fee } = require("./fee.js");',
    'test("light", () => assert.equal(fee(1), 5));',
    'test("edge", () => assert.equal(fee(6), 7));',
  ],
};
const TESTS = ['--', 'node', '--test', 'fee.test.js'];

t.test('a project that is too large gets the answer without re-runs, or a clear problem', SLOW, async (t) => {
  const cwd = project({ ...SUITE, 'data/huge.db': '' });
  fs.truncateSync(path.join(cwd, 'data/huge.db'), 50e9);
  const TMPDIR = project({});
  const run = (env, ...args) => start(cwd, [CLI, ...args, ...TESTS], { TMPDIR, ...env }).ended;
  const located = await run({}, 'locate', '--format', 'json');
  t.match(located, {
    status: 0,
    stderr: /too large to copy: it has at least 50 GB.*mostly data.*without re-runs\n.*WHYSLICE_MAX_COPY/,
  });
  t.match(JSON.parse(located.stdout), { outcome: 'ranked', reruns: undefined });
  t.match(await run({}, 'switch'), { status: 2, stdout: /^$/, stderr: /error: .*too large to copy/ });
  fs.rmSync(path.join(cwd, 'data/huge.db'));
  t.match(await run({ WHYSLICE_MAX_COPY: '20kB' }, 'switch'), { status: 2, stderr: /more than 20 kB/ });
  t.match(await run({ WHYSLICE_MAX_COPY: 'much' }, 'switch'), {
    status: 2,
    stderr: /WHYSLICE_MAX_COPY=much is no size/,
  });
  t.same(fs.readdirSync(TMPDIR), ['package.json']);
});

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', project({})]).status === 0;

t.test('a full disk keeps the ranking', { skip: !canMount && 'needs to mount a small disk' }, async (t) => {
  const locateOnSmallDisk = (files) => {
    const script = `mount -t tmpfs -o size=4m none $TMPDIR && node ${CLI} locate ${TESTS.join(' ')}; echo "status $? left $(ls $TMPDIR)"`;
    return shell(project({ ...SUITE, ...files, 'run.sh': script }), 'unshare -rm sh run.sh', { TMPDIR: project({}) });
  };
  const ranked = /fee\.js:2[^]*status 0 left \n$/;
  t.match(await locateOnSmallDisk({ 'data.db': 'x'.repeat(5e6) }), {
    stdout: ranked,
    stderr: /does not fit into the temporary folder/,
  });
  // The first run in a copy fills the disk for good, as another program might.
  const filling =
    'try { if (__dirname.includes("/files/")) require("node:child_process").execSync("head -c 5000000 /dev/zero > ../../../filler", { stdio: "ignore" }); } catch {}';
  t.match(await locateOnSmallDisk({ 'fee.js': [...SUITE['fee.js'], filling] }), {
    stdout: ranked,
    stderr: /Cannot write to the temporary folder/,
  });
});

t.test('the temporary folder may be inside the project, and behind a link', async (t) => {
  const cwd = project({ ...SUITE, 'scratch/kept': '' });
  fs.symlinkSync('scratch', path.join(cwd, 'tmp'));
  const { stdout } = await start(cwd, [CLI, 'switch', '--format', 'json', ...TESTS], { TMPDIR: `${cwd}/tmp` }).ended;
  t.match(JSON.parse(stdout).critical, [{ file: 'fee.js', line: 2 }]);
  t.same(fs.readdirSync(`${cwd}/scratch`), ['kept']);
});
