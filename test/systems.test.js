// The logic that Windows and macOS need, as far as it can be tried on any system.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { isIn, isInPackage } from '../dist/support/places.js';
import { toCopy, toProject } from '../dist/runners/relocation.js';
import { placeOf } from '../dist/runners/rerun/inventory.js';
import { watchFolder } from '../dist/runners/server/watch.js';
import { CLI, project, ROOT, start } from './support/project.js';

const { win32, posix } = path;

t.test('which folder holds which', async (t) => {
  for (const file of ['C:\\app', 'C:\\app\\src\\a.js', 'c:/APP/src/a.js', 'C:\\app\\..data'])
    t.ok(isIn('C:\\app', file, win32), file);
  for (const file of ['D:\\app\\a.js', 'C:\\apple', 'C:\\', '\\\\host\\share\\app'])
    t.notOk(isIn('C:\\app', file, win32), file);
  t.notOk(isIn('/app', '/APP/a.js', posix));
  t.ok(isInPackage('C:\\app\\node_modules\\.pnpm\\a@1\\node_modules\\a'));
  t.notOk(isInPackage('C:\\app\\node_modules\\.prisma\\client'));
});

t.test('a copy has a place for what is on another drive', async (t) => {
  t.equal(placeOf('c:\\Users\\me\\app', 'C:\\Users', 'T:\\copy', win32), 'T:\\copy\\me\\app');
  t.equal(placeOf('D:\\data\\db', 'C:\\', 'T:\\copy', win32), 'T:\\copy\\D\\data\\db');
  t.equal(placeOf('\\\\host\\share\\db', 'C:\\', 'T:\\copy', win32), 'T:\\copy\\hostshare\\db');
});

t.test("paths into a copy are told as the project's, with either slash", async (t) => {
  const back = toProject({ base: 'C:\\$&', home: 'T:\\copy' }, win32);
  t.equal(back('at T:\\copy\\app\\a.js:1'), 'at C:\\$&\\app\\a.js:1');
  t.equal(back('T:/copy/app/a.js file:///T:/copy/app/b.js'), 'C:/$&/app/a.js file:///C:/$&/app/b.js');
  t.equal(toProject({ base: 'C:\\', home: 'T:\\copy' }, win32)('T:\\copy\\app'), 'C:\\app');
  t.equal(toProject({ base: '/', home: '/copy' }, posix)('/copy/app /copy2/app'), '/app /copy2/app');
});

t.test('paths into the project are led into its copy, however they are spelt', async (t) => {
  const home = project({ 'my app/db': '', 'my apple/db': '' });
  const root = path.join(home, 'my app');
  fs.symlinkSync(root, path.join(home, 'alias'));
  const moved = toCopy({ root, copy: '/copy/my app', base: home, home: '/copy', temporary: '/none' });
  for (const [given, wanted] of [
    [root, '/copy/my app'],
    [`--out=${root}/new/`, '--out=/copy/my app/new/'],
    [`/bin:${home}/alias/bin:/usr/bin`, '/bin:/copy/my app/bin:/usr/bin'],
    [`file:${home}/alias/db?mode=rw`, 'file:/copy/my app/db?mode=rw'],
    [`sqlite://${home}/alias/db`, 'sqlite:///copy/my app/db'],
    [`file://${home}/my%20app/db`, 'file:///copy/my%20app/db'],
    [`rm "${root}/db"`, 'rm "/copy/my app/db"'],
  ])
    t.equal(moved(given), wanted);
  for (const text of [`${home}/my apple/db`, 'https://example.test/a', 'a / b']) t.equal(moved(text), text);
  const own = `--require "${ROOT}/dist/runners/child/preload.cjs"`;
  t.equal(toCopy({ root: ROOT, copy: '/copy', temporary: '/none' })(own), own, 'whyslice may be one of its packages');
});

t.test('without file events, a folder is looked at often while files keep coming', async (t) => {
  const { mock } = await import('node:test');
  mock.timers.enable({ apis: ['setTimeout'] });
  t.teardown(() => mock.timers.reset());
  const looksWithin = (ms, finds) => {
    let looks = 0;
    const stop = watchFolder(
      '',
      () => (looks++, finds),
      () => undefined,
    );
    for (let i = 0; i < ms; i++) mock.timers.tick(1);
    stop();
    return looks;
  };
  t.same([looksWithin(100, false), looksWithin(100, true)], [5, 81]);
});

t.test('a file asks for a snapshot, where there is no signal', async (t) => {
  const cwd = project({ 'app.js': ['console.log("ready");', 'setInterval(() => {}, 1000);'] });
  const TMPDIR = project({});
  const { child, ended } = start(cwd, [CLI, 'run', 'app.js', '--keep-last', '1MB', '--out', 'app.trace'], { TMPDIR });
  await once(child.stdout, 'data');
  const own = fs.readdirSync(TMPDIR).find((name) => name.startsWith('whyslice-'));
  fs.writeFileSync(path.join(TMPDIR, own, 'snapshot'), '');
  while (!fs.existsSync(path.join(cwd, 'app.trace'))) await sleep(50);
  child.kill('SIGTERM');
  t.match((await ended).stderr, 'the snapshot before it is now app.trace.1');
});
