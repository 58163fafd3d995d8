import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import t from 'tap';
import { CLI, project, ROOT, start } from './support/project.js';
import { whyNot } from './support/tools.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const GRADE = path.join(ROOT, 'examples/grade');
const scripted = (lines, end = '\n') =>
  start(GRADE, [CLI, 'switch', 'grade.js', '--interactive'], {}, lines.join(end) + end).ended;

t.test('the dialogue in the docs', async (t) => {
  const [, dialogue] = /```text\n(The program fails\.[^`]*(?:`[^`]+`[^`]*)*?)```/.exec(
    fs.readFileSync(path.join(ROOT, 'docs/switch.md'), 'utf8'),
  );
  const typed = [...dialogue.matchAll(/^switch> (.*)/gm)].map(([, line]) => line);
  t.match(await scripted(typed), { status: 0, stdout: dialogue });
});

t.test('a script from Windows, with mistakes in it', SLOW, async (t) => {
  const lines = [
    '\ufeffforce 1 = false',
    '# a comment',
    '',
    'why grade.js:7',
    'slice',
    'lst',
    'flip 1',
    'flip 7#1',
    'show 1#9',
    'why',
    'reset',
    'search',
    'slice grade.js:12:results',
    'slice 1#3',
    'pause 1#2-3',
    '',
    't',
    'help',
  ];
  const { status, stdout, stderr } = await scripted(lines, '\r\n');
  t.equal(status, 2);
  t.match(
    stderr,
    /Did you mean `list`[^]*evaluated 4 times[^]*no predicate 7[^]*no such evaluation[^]*No line was named/,
  );
  for (const part of [
    /grade.js:6:7=false changed 2 outcomes/,
    /forced false, though true, as score = 88/,
    /Nothing is forced/,
    /succeeds if the 3rd evaluation/,
    /Paused at grade.js:6:7#2: `score > passMark` is false, as score = 31/,
    /now succeeds[^]*--force 'grade.js:6:7#3=true'/,
  ])
    t.match(stdout, part);
});

const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

t.test('at a terminal', { skip: whyNot("util-linux's `script` for a pseudo-terminal", hasScript) }, async (t) => {
  const cwd = project({
    'main.cjs': [
      'const score = 50;',
      'if (score < 0) setInterval(() => console.log("waiting"), 20);',
      'console.log(score > 50 ? "pass" : "fail");',
    ],
  });
  const env = { ...process.env, TERM: 'xterm', NODE: process.execPath, CLI };
  const child = spawn(
    'script',
    ['-qec', 'stty cols 120; "$NODE" "$CLI" switch main.cjs --interactive --timeout 100', '/dev/null'],
    { cwd, env },
  );
  t.teardown(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  /** Types, and waits for what should appear. */
  async function type(keys, expected) {
    screen = '';
    child.stdin.write(keys);
    const signal = AbortSignal.timeout(60_000);
    while (!expected.test(stripVTControlCharacters(screen)) && !signal.aborted)
      await once(child.stdout, 'data', { signal }).catch(() => {});
    t.match(stripVTControlCharacters(screen), expected);
    if (signal.aborted) throw new Error('The prompt has stopped answering');
  }
  const [UP, CTRL_C, CTRL_D] = ['\x1b[A', '\x03', '\x04'];

  await type('', /2 +main.cjs:3:13 +score > 50 +F[^]*switch> /);
  await type('fli\t', /flip $/);
  await type('main.cjs:3\t', /main.cjs:3:13/);
  await type('\r', /- fail\s+\+ pass[^]*switch> /);
  await type('undo\r', /Nothing is forced[^]*switch> /);
  await type(UP, /undo/);
  await type(UP, /flip main.cjs:3:13/);
  await type(CTRL_C, /switch> $/);
  await type('pause 2\r', /Paused at main.cjs:3:13#1.*score = 50[^]*continue\? /);
  await type(CTRL_C, /Interrupted[^]*switch> /);
  await type('pause 1\r', /continue\? /);
  await type('true\r', /waiting/);
  await type(CTRL_C, /Interrupted[^]*switch> /);
  await type('flip 1\r', /flip 1/);
  await type(CTRL_C, /Interrupted[^]*switch> /);
  await type('pause 2\r', /continue\? /);
  await type('t\r', /--force 'main.cjs:3:13#1=true'[^]*switch> /);
  child.stdin.write(CTRL_D);
  t.same(await closed, [0, null]);
});
