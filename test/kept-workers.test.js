// What Vitest's worker and Jest's realm keep from one re-run to the next, and what they must not.
import t from 'tap';
import { withSession } from '../dist/predswitch/session.js';
import { equip } from './support/packages.js';
import { project } from './support/project.js';
import { withModules } from './support/runners.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const RUNNERS = {
  vitest: {
    api: 'vi',
    command: ['node', 'node_modules/vitest/vitest.mjs', 'run'],
    load: (name, from) => `import ${name} from "${from}";`,
    give: 'export default',
    afresh: (from) => `(await import("${from}")).default`,
    mockOf: (value) => `({ default: ${value} })`,
    configure: (options) => ({
      'package.json': '{ "type": "module" }',
      'vitest.config.js': `export default { test: ${JSON.stringify({ globals: true, ...options })} };`,
    }),
    dom: { environment: 'jsdom' },
    domPackages: { vitest: '4.1.12', jsdom: '26.1.0' },
  },
  jest: {
    api: 'jest',
    command: ['node', 'node_modules/jest/bin/jest.js'],
    load: (name, from) => `const ${name} = require("${from}");`,
    give: 'module.exports =',
    afresh: (from) => `require("${from}")`,
    mockOf: (value) => `(${value})`,
    configure: (options) => ({
      'package.json': '{}',
      'jest.config.js': `module.exports = ${JSON.stringify(options ?? {})};`,
    }),
    dom: { testEnvironment: 'jsdom' },
    domPackages: { jest: '30.5.2', 'jest-environment-jsdom': '30.5.2' },
  },
};

/** Jest keeps a package only if it is large. */
const packageOf = (...lines) => ({
  'src/node_modules/dependency/package.json': '{ "name": "dependency", "main": "index.js" }',
  'src/node_modules/dependency/index.js': [...lines, `// ${'.'.repeat(2e6)}`],
});

/** A test that always fails. Each flip of it leaves one thing behind, and it crashes if it sees any such thing. */
const leakyTest = (head, leaks) => [
  ...head,
  'test("leaks", async () => {',
  'const never = false;',
  ...Object.entries(leaks).map(([name, [, seen]]) => `[() => {}][Number(Boolean(${seen}))](${JSON.stringify(name)});`),
  'if (never) 0;',
  ...Object.values(leaks).map(([leave]) => `if (never) { ${leave}; }`),
  'expect(1).toBe(2);',
  '});',
];

/** `use` gets a function that runs the failing test with the first instance of a file's nth condition flipped. */
const withFlipsIn = (cwd, { command }, use) =>
  withSession({ cwd, command, jobs: 1, output: 'ignore' }, async ({ engine, failing, survey }) => {
    const [test] = failing;
    const prepared = await engine.prepareTests([test]);
    async function flip(file, nth, isFresh = false) {
      const [{ predicates }] = await engine.counted([file]);
      const forces = ['test', 'outside'].map((region) => ({
        file,
        span: predicates[nth].span,
        outcome: 'flip',
        region,
      }));
      const rerun = await engine.rerun(prepared, [test], { forces }, isFresh);
      const pids = rerun.notes.flatMap((note) => (note.type === 'start' ? note.pid : []));
      const { outcome, message } = rerun.tests.get(test);
      return { outcome, message, isWarm: rerun.isWarm, pids };
    }
    await use(flip, prepared, { engine, survey });
  });

const withFlips = (runner, files, use) => withFlipsIn(withModules(files), runner, use);

/** Gives, for each leak, whether the run after it was still in the kept worker. */
async function leaveEach(t, flip, leaks) {
  const stayedWarm = {};
  for (const [i, name] of Object.keys(leaks).entries()) {
    const runs = [await flip('src/a.test.js', i + 1), await flip('src/a.test.js', 0)];
    t.match(
      runs,
      Array(2).fill({ outcome: 'failed', message: /toBe|to be 2/ }),
      `${name}: the next run does not see it`,
    );
    stayedWarm[name] = runs[1].isWarm;
  }
  return stayedWarm;
}

const isLeftOut = (name) => (process.env.RUNNER ?? name) !== name;
const all = (leaks, value) => Object.fromEntries(Object.keys(leaks).map((name) => [name, value]));

for (const [name, runner] of Object.entries(RUNNERS)) {
  if (isLeftOut(name)) continue;
  const { api, load, give, afresh, mockOf, configure } = runner;

  t.test(`${name}: what a run leaves behind is put back`, async (t) => {
    const leaks = {
      module: ['store.leak = 1', 'store.leak'],
      'required module': ['require("./other.cjs").leak = 1', 'require("./other.cjs").leak'],
      global: ['globalThis.leak = 1', 'globalThis.leak'],
      prototype: ['String.prototype.leak = 1', '"".leak'],
      'built-in module': ['require("path").leak = 1', 'require("path").leak'],
      environment: ['process.env.LEAK = "1"', 'process.env.LEAK'],
      listener: ['process.on("leak", () => {})', 'process.listenerCount("leak")'],
      timer: ['setInterval(() => (globalThis.rang = 1), 200)', 'globalThis.rang'],
      'fake timers': [`${api}.useFakeTimers({ doNotFake: ['performance'] })`, 'setTimeout.clock'],
      spy: [`${api}.spyOn(Math, "cbrt").mockReturnValue(1)`, 'Math.cbrt(0)'],
      matcher: ['expect.extend({ toLeak: () => ({ pass: true }) })', 'expect.toLeak'],
      'module mock': [`${api}.doMock("./late.js", () => ${mockOf('{ leak: 1 }')})`, `${afresh('./late.js')}.leak`],
      'calls of a mock': ['mocked.ask()', 'mocked.ask.mock.calls.length'],
      'removal of a mock': [`${api}.${name === 'jest' ? 'dontMock' : 'doUnmock'}("./mocked.js")`, 'mocked.isReal'],
    };
    const head = [
      load('store', './store.js'),
      load('mocked', './mocked.js'),
      `${api}.mock("./mocked.js", () => ${mockOf(`{ ask: ${api}.fn() }`)});`,
    ];
    const files = {
      ...configure(),
      'src/store.js': `${give} {};`,
      'src/late.js': `${give} {};`,
      'src/mocked.js': `${give} { isReal: true };`,
      'src/other.cjs': '',
      'src/a.test.js': leakyTest(head, leaks),
    };
    await withFlips(runner, files, async (flip, { warm }) => {
      t.match(warm, { worker: 'kept', readiness: { holdsState: false } }, 'it needs no controls');
      t.same(await leaveEach(t, flip, leaks), all(leaks, true));
    });
  });

  t.test(`${name}: what cannot be put back takes a new worker`, SLOW, async (t) => {
    const leaks = {
      package: ['dependency.leak = 1', 'dependency.leak'],
      'frozen class': ['Object.freeze(WeakSet.prototype)', 'Object.isFrozen(WeakSet.prototype)'],
    };
    const files = {
      ...configure(),
      ...packageOf('globalThis.polyfill = true;', 'beforeEach(() => exports.hooks++);', 'exports.hooks = 0;'),
      'src/a.test.js': leakyTest([load('dependency', 'dependency'), 'const { hooks } = dependency;'], {
        ...leaks,
        'work of a package': ['0', '(dependency.hooks !== hooks + 1) | !globalThis.polyfill'],
      }),
    };
    await withFlips(runner, files, async (flip, { warm }) => {
      t.match(warm, { worker: 'kept', readiness: { holdsState: true } }, 'the package stays, with its global and hook');
      t.same(await leaveEach(t, flip, leaks), all(leaks, false));
      t.match(await flip('src/a.test.js', 0), { outcome: 'failed', isWarm: true }, 'which is kept in turn');
    });
  });

  t.test(`${name}: a test that cannot run twice in one worker gets a new one each time`, SLOW, async (t) => {
    const files = {
      ...configure(),
      ...packageOf('let ids = 0;', 'exports.next = () => ++ids;'),
      'src/a.test.js': [
        load('dependency', 'dependency'),
        'test("id", () => expect([1][dependency.next() - 1].valueOf() > 5 ? 1 : 0).toBe(1));',
      ],
    };
    await withFlips(runner, files, async (flip, { warm }) => {
      t.match(warm, { worker: undefined, ms: Number }, 'the main process stays warm');
      for (let i = 0; i < 2; i++) t.equal((await flip('src/a.test.js', 0)).outcome, 'passed');
    });
  });

  t.test(
    `${name}: set-up, snapshots and loading are repeated, and a hit is confirmed in a fresh process`,
    async (t) => {
      const files = {
        ...configure({ setupFiles: ['./src/setup.js'] }),
        'src/setup.js': [load('rate', './rate.js'), 'globalThis.fee = 10 * rate.value;'],
        'src/rate.js': `${give} { value: process.env.NOWHERE ? 2 : 1 };`,
        'src/a.test.js': 'test("fee", () => { expect(1).toMatchSnapshot(); expect(fee).toMatchSnapshot(); });',
        'src/b.test.js': 'test("other", () => expect(fee).toBe(10));',
        'src/__snapshots__/a.test.js.snap': [
          name === 'jest' ? '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing' : '// Vitest Snapshot v1',
          'exports[`fee 1`] = `1`;',
          'exports[`fee 2`] = `20`;',
        ],
      };
      await withFlips(runner, files, async (flip, { warm }, { engine, survey }) => {
        const [first, second] = [await flip('src/rate.js', 0), await flip('src/rate.js', 0)];
        t.match([first, second], Array(2).fill({ outcome: 'passed', isWarm: true }));
        t.same(second.pids, first.pids);

        const passing = await engine.prepareTests(survey.tests.filter(({ verdict }) => verdict === 'passed'));
        t.match(passing, { tests: [{ name: 'other' }], warm: { worker: 'kept' } });
        t.equal(passing.warm.key, warm.key, 'the passing tests share its process');
        const [{ predicates }] = await engine.counted(['src/rate.js']);
        const force = { file: 'src/rate.js', span: predicates[0].span, outcome: 'flip', region: 'outside' };
        for (const [forces, outcome] of [
          [[force], 'failed'],
          [[], 'passed'],
        ])
          t.match([...(await engine.rerun(passing, passing.tests, { forces })).tests.values()], [{ outcome }]);

        const fresh = await flip('src/rate.js', 0, true);
        t.match(fresh, { outcome: 'passed', isWarm: false });
        t.notOk(fresh.pids.every((pid) => first.pids.includes(pid)));
      });
    },
  );

  t.test(`${name}: a change reaches a program that the test starts`, SLOW, async (t) => {
    const files = {
      ...configure(),
      'src/say.cjs': 'process.stdout.write(process.argv[2] ? "yes" : "no");',
      'src/a.test.js': [
        'const say = () => require("child_process").execFileSync(process.execPath, ["src/say.cjs"], { env: process.env });',
        'test("says", () => expect(`${say()}`).toBe("yes"));',
      ],
    };
    await withFlips(runner, files, async (flip) =>
      t.match(await flip('src/say.cjs', 0), { outcome: 'passed', isWarm: true }),
    );
  });

  t.test(`${name}: the page is put back`, SLOW, async (t) => {
    const leaks = {
      element: ['document.body.append(document.createElement("p"))', 'document.querySelector("p")'],
      attribute: ['document.body.className = "leak"', 'document.body.className'],
      listener: [
        'window.addEventListener("leak", (event) => event.preventDefault())',
        '!window.dispatchEvent(new Event("leak", { cancelable: true }))',
      ],
      storage: ['localStorage.setItem("leak", "1")', 'localStorage.length'],
      address: ['history.pushState(null, "", "#leak")', 'location.hash'],
    };
    const cwd = project({ ...configure(runner.dom), 'src/a.test.js': leakyTest([], leaks) });
    await equip(cwd, runner.domPackages);
    await withFlipsIn(cwd, runner, async (flip, { warm }) => {
      t.equal(warm.worker, 'kept');
      t.same(await leaveEach(t, flip, leaks), { ...all(leaks, true), address: false });
    });
  });
}

t.test(
  "a change to Jest's configuration gets a fresh process, and others do not",
  { skip: isLeftOut('jest') },
  async (t) => {
    const files = {
      'package.json': '{}',
      'jest.config.js': 'module.exports = { globals: { RATE: process.env.NOWHERE ? 2 : 1 } };',
      'a.test.js': 'test("rate", () => expect(RATE > 5 ? 2 : RATE).toBe(2));',
    };
    await withFlips(RUNNERS.jest, files, async (flip) => {
      t.match(await flip('a.test.js', 0), { outcome: 'passed', isWarm: true });
      t.match(await flip('jest.config.js', 0), { outcome: 'passed', isWarm: false });
    });
  },
);
