import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import t from 'tap';
import { inArguments } from '../dist/mcp/wording.js';
import { basket, RUNNERS } from './support/basket.js';
import { CLI, project } from './support/project.js';
import { SLOW } from './support/thorough.js';

const TOKEN = 'Zq81-not-for-an-agent';

/** The test fails if anything but the protocol comes over the stream. */
async function agentIn(t, cwd, options) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const troubles = [];
  client.onerror = (error) => troubles.push(error.message);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd,
      env: { ...process.env, API_TOKEN: TOKEN },
    }),
  );
  // With the list at hand, the client checks each answer against its tool's schema.
  const { tools } = await client.listTools();
  t.teardown(() => client.close());
  async function call(name, given = {}, how = {}) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: given },
      { timeout: 300_000, ...how },
    );
    if (troubles.length > 0) t.fail(troubles.join('\n'));
    return { ...structuredContent, text: content[0].text, isError };
  }
  return { call, tools };
}

const COUNTING = "require('fs').appendFileSync(__dirname + '/runs', '.');";
const runsIn = (cwd) => fs.readFileSync(path.join(cwd, 'runs'), 'utf8').length;

for (const runner of RUNNERS)
  t.test(`from a failing test to its fault, under ${runner}`, SLOW, async (t) => {
    const cwd = basket(runner);
    const { call } = await agentIn(t, cwd);
    const progress = [];
    const located = await call('locate', { budget: 120 }, { onprogress: (each) => progress.push(each) });
    t.match(located.suspects[0], { file: 'basket.ts', line: 13, code: 'if (!member) {' }, 'with `npm test` by default');
    t.match(located.text, /^1 test failed, 1 passed[^]*1 +basket.ts:13[^]*A possible fix/);
    t.match(progress[0], { progress: 1, message: /^Running/ });

    const story = await call('slice');
    t.match(story.notes, [/^From the recording of `npm test`/]);
    t.match(story.story[2], { entry: 3, line: 13, kind: 'skipped', detail: 'false: member is true' });
    t.match((await call('why', { entry: 2 })).text, 'Why is `sum` 100 at basket.ts:17');
    const sums = await call('values', { at: 'basket.ts:10:sum' });
    t.match(
      sums.values,
      [{ value: '40', onlyFailing: false }, { value: '100' }],
      'nothing is claimed of tests that were not traced',
    );
    const again = await call('slice', JSON.parse(sums.values[0].command.replace(/^slice /, '')));
    t.match(again.criteria, [{ value: '40', occurrence: 1 }], 'a row gives the arguments that explain it');
    for (const { text } of [located, story, sums]) {
      t.notMatch(text, /`--|whyslice /, 'no flag of the command line');
      t.ok(text.split('\n').length <= 60, 'one screen');
    }

    await t.test('questions that run the tests again', SLOW, async (t) => {
      t.match(await call('diff'), { notes: [/so the tests run again$/], good: { test: /empty$/ } });
      t.match((await call('why', { entry: 1 })).text, 'basket.ts:10', 'the story outlives its recording');
      const forced = await call('switch', { force: 'basket.ts:13=true', test: 'is cheaper' });
      t.match(forced.forced.results, [{ before: 'failed', after: 'passed' }]);
      const searched = await call('switch');
      t.same(JSON.parse(/To repeat it: (.*)/.exec(searched.text)[1]), {
        test: 'a basket > is cheaper for a member',
        force: searched.critical[0].force,
      });

      await call('slice');
      const file = path.join(cwd, 'basket.ts');
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('? 5', '? 7'));
      t.match((await call('why', { entry: 1 })).warnings, [{ code: 'changed-since' }]);
      t.match(await call('slice', { last: true }), {
        criteria: [{ value: '105' }],
        warnings: [{ code: 'changed-since' }],
      });
      t.match(await call('slice'), { criteria: [{ value: '107' }], notes: [/^basket.ts has changed/] });
    });
  });

t.test('a program', async (t) => {
  const outside = project({ 'other.js': COUNTING, runs: '' });
  const cwd = project({
    'app.js': [
      COUNTING,
      'let n = 2;',
      'n *= 21;',
      "console.log('{ not the protocol', n, require('fs').readFileSync(0).length);",
    ],
    'broken.js': ['console.error(process.env.API_TOKEN);', "require('./nothing');"],
    'package.json': JSON.stringify({ scripts: { lost: 'no-such-program' } }),
    'sub/app.js': ['const m = 1;'],
  });
  fs.symlinkSync(outside, path.join(cwd, 'link'));
  const { call, tools } = await agentIn(t, cwd);

  t.same(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    [
      ['locate', false],
      ['slice', false],
      ['why', true],
      ['values', false],
      ['diff', false],
      ['switch', false],
    ],
  );

  const refusals = [
    ['why', { entry: 1 }, /No story has been told yet\n.*`slice`/],
    ['slice', {}, /nothing to run.*\n.*command: \['npx', 'vitest', 'run'\]/],
    ['slice', { command: 'npm test' }, 'command: send a list of strings, such as ["npx","vitest","run"]'],
    ['slice', { programm: 'app.js' }, 'there is no argument `programm`; send `program`'],
    ['slice', { program: 'app.js', kind: 'thin' }, 'send one of "full", "data", "relevant"'],
    ['values', { program: 'app.js' }, 'at: send FILE:LINE:EXPRESSION'],
    ['values', { program: 'app.js', at: 'app.js' }, 'Write FILE:LINE or FILE:LINE:EXPRESSION'],
    ['why', { entry: '3' }, 'send the number of an entry'],
    ['locate', { cwd: 'app.js' }, 'There is no folder app.js'],
    ...[
      { cwd: '..', program: 'other.js' },
      { cwd: 'link', program: 'other.js' },
      { program: path.join(outside, 'other.js') },
      { program: 'link/other.js' },
      { command: ['node', `../${path.basename(outside)}/other.js`] },
      { command: ['node', `--require=${outside}/other.js`, 'app.js'] },
      { command: ['node', `node_modules/../link/other.js`] },
      { trace: '../saved' },
      { program: 'app.js', at: { file: 'link/other.js', line: 1 } },
      { program: 'app.js', include: ['../**'] },
    ].map((given) => ['slice', given, /^error \(outside-folder\).*\n.*Send a path inside/]),
  ];
  for (const [name, given, text] of refusals)
    t.match(await call(name, given), { isError: true, text }, `${name} ${JSON.stringify(given)}`);
  t.equal(runsIn(outside), 0);

  const [first, second] = await Promise.all([
    call('slice', { program: 'app.js', at: 'app.js:3:n' }),
    call('values', { at: 'app.js:2:n' }),
  ]);
  t.match([first.criteria, second.values], [[{ value: '42' }], [{ value: '2' }]], 'calls take turns');
  t.match(await call('slice', { at: 'app.js:3:n', where: 'n > 1' }), { isError: true });
  t.equal(runsIn(cwd), 1, 'a program that is no test is never run again unasked');
  t.match((await call('slice', { cwd: 'sub', program: 'app.js', at: 'app.js:1:m' })).criteria, [{ value: '1' }]);
  t.match((await call('values', { at: 'app.js:1:m' })).values, [{ value: '1' }], 'paths still start from that folder');
  const failed = await call('locate', { command: ['npm', 'run', 'lost'] });
  t.match(failed.text, /no-process[^]*output ended with:[^]*no-such-program/);
  const broken = await call('slice', { program: 'broken.js' });
  t.match(broken.text, /output ended with:[^]*Cannot find module '.\/nothing'/);
  t.notMatch(JSON.stringify(broken), TOKEN);
});

t.test('a cancelled call ends its run', SLOW, async (t) => {
  const cwd = project({
    'wait.js': ["require('fs').writeFileSync('pid', String(process.pid));", 'setInterval(() => {}, 100);'],
    'app.js': ['const n = 1;'],
  });
  const { call } = await agentIn(t, cwd, { versionNegotiation: { mode: 'auto' } });
  const controller = new AbortController();
  const cancelled = t.rejects(call('slice', { program: 'wait.js' }, { signal: controller.signal }));
  const file = path.join(cwd, 'pid');
  while (!fs.existsSync(file) || fs.statSync(file).size === 0) await delay(50);
  controller.abort();
  await cancelled;
  t.match(
    (await call('values', { program: 'app.js', at: 'app.js:1:n' })).values,
    [{ value: '1' }],
    'the next call is answered',
  );
  t.throws(() => process.kill(Number(fs.readFileSync(file, 'utf8')), 0));
});

t.test("the user's code is not taken for a flag", async (t) => {
  const code = '  3  a.js:2  while (`--top` && --force > 0)   → "--test x"';
  t.equal(inArguments(code), code);
  t.equal(
    inArguments("To repeat it: --test 'it'\\''s `a` b' --force 'a.js:6#3=true'"),
    'To repeat it: {"test":"it\'s `a` b","force":"a.js:6#3=true"}',
  );
});
