import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { node, project, ROOT, whyslice } from './support/project.js';

const run = (files, ...more) =>
  whyslice(project(files), 'run', '--strict', '--analysis', Object.keys(files)[0], Object.keys(files)[1], ...more);
const linesOf = ({ stdout }) => stdout.trimEnd().split('\n');

t.test('hooks see modern code, at its own lines', async (t) => {
  const ran = await run({
    'watch.ts': [
      "import { say } from './say';",
      'export default {',
      '  set: ({ site, key, value }: any) => say(site.line, key, value),',
      '  write: ({ site, name, value }: any) => typeof value !== "object" && say(site.line, name, value),',
      '  condition: ({ site, value }: any) => say(site.line, "?", value),',
      '  suspend: ({ site, frame }: any) => say(site.line, "waits in", frame.callee.name),',
      '  resume: ({ site, value }: any) => say(site.line, "resumes with", value),',
      '};',
    ],
    'main.mjs': [
      'class Till {',
      '  #sum = 0n;',
      '  async add({ price = 2n } = {}) {',
      '    this.#sum += await price;',
      '    this.#sum++;',
      '  }',
      '}',
      'const [a, ...rest] = [7, 8];',
      'let note = rest.missing?.text;',
      'note ??= "none";',
      'new Till().add();',
    ],
    'say.ts': 'export const say = (...words: unknown[]): void => console.log(words.join(" "));',
  });
  t.same(linesOf(ran), [
    '8 a 7',
    '9 ? false',
    '9 note ',
    '10 ? false',
    '10 note none',
    '4 waits in add',
    '4 resumes with 2',
    '4 #sum 2',
    '5 #sum 3',
  ]);
});

t.test('hooks steer the program', async (t) => {
  const ran = await run({
    'steer.cjs': [
      'module.exports = {',
      '  beforeBinary(event) { if (event.operator === "*") event.operator = "+"; },',
      '  beforeCall(event) { if (event.callee.name === "pay") Object.assign(event, { skip: true, result: "unpaid" }); },',
      '  condition(event) { if (event.site.line === 5) event.value = true; },',
      '  functionExit(event) { if (event.threw) Object.assign(event, { threw: false, result: event.error.message }); },',
      '};',
    ],
    'main.js': [
      'const pay = () => process.exit(9);',
      'function fail() { throw new Error("caught by the hook"); }',
      'console.log(3 * 4, pay(), fail());',
      'switch (1) {',
      '  case 2: console.log("forced");',
      '}',
    ],
  });
  t.same(linesOf(ran), ['7 unpaid caught by the hook', 'forced']);
});

t.test('a function knows which closure it is, whoever calls it', async (t) => {
  const ran = await run({
    'who.cjs': 'exports.functionEnter = ({ callee }) => callee.tag && console.log(callee.tag);',
    'main.mjs': [
      'const make = (tag) => Object.assign(() => {}, { tag });',
      'const [a, b] = [make("a"), make("b")];',
      'class C { static m() {} }',
      'function declared() {}',
      'Object.assign(C, { tag: "class" }).m.tag = "method";',
      'declared.tag = "declared";',
      '[0].forEach(a); [0].forEach(b); [0].forEach(declared); [0].forEach(C.m);',
    ],
  });
  t.same(linesOf(ran), ['a', 'b', 'declared', 'method']);
});

t.test('the program waits for `start`, and analyses run in their order', async (t) => {
  const files = {
    'first.mjs': [
      'export const start = ({ parameters }) => new Promise((go) => setTimeout(go, 30)).then(() => console.log(parameters.word));',
      'export const literal = (event) => void (event.value += " first");',
      'export const end = () => console.log("end");',
    ],
    'main.js': 'console.log("ran"); process.exit();',
    'second.js': 'J$.analysis = { literal: (iid, value) => ({ result: `${value} ${J$.initParams.word}` }) };',
  };
  t.same(linesOf(await run(files, '--analysis', 'second.js', '--param', 'word=a=b')), ['a=b', 'ran first a=b', 'end']);
});

t.test('code from eval and Function has hooks', async (t) => {
  const ran = await run({
    'sums.cjs': 'exports.binary = ({ site, result }) => console.log(site.file, result);',
    'main.js': [
      'const n = 1;',
      'eval("n + 1");',
      'const f = new Function("a", "return a + 2");',
      'f(1);',
      'console.log(f.name, String(f).length);',
    ],
  });
  t.same(linesOf(ran), ['eval 2', 'evalIndirect 3', 'anonymous 39']);
});

t.test('a faulty analysis ends the run, and the program cannot catch it', async (t) => {
  const main = 'try { Math.max(1); } catch { console.log("caught"); }';
  const cases = [
    ['exports.call = () => missing;', /ReferenceError: missing[^]*failed in its hook `call`/],
    ['exports.call = (', /SyntaxError[^]*failed as it was loaded/],
    ['exports.beforecall = () => {};', /no hook `beforecall`[^]*Did you mean `beforeCall`/],
    ['exports.helper = () => {};', /has no hook/],
  ];
  for (const [text, stderr] of cases)
    t.match(await run({ 'a.cjs': text, 'main.js': main }), { status: 2, stdout: /^$/, stderr });
  t.match(await whyslice(project({ 'main.js': main }), 'run', 'main.js', '--analysis', 'mains.js'), {
    status: 2,
    stderr: 'There is no file mains.js',
  });
});

t.test('under Jest, errors are those of the realm', async (t) => {
  const cwd = project({
    'count.cjs': 'const fs = require("fs"); exports.unary = ({ result }) => fs.writeSync(1, `unary ${result}\\n`);',
    'a.test.js': 'test("a", () => { expect(() => null.x).toThrow(TypeError); expect(-"7").toBe(0 - 7); });',
  });
  const jest = path.join(ROOT, 'node_modules/jest/bin/jest.js');
  t.match(await whyslice(cwd, 'run', '--strict', '--analysis', 'count.cjs', '--', 'node', jest), {
    status: 0,
    stdout: 'unary -7',
  });
});

t.test('the example type-checks against the package, and finds the NaN', async (t) => {
  const text = fs.readFileSync(path.join(ROOT, 'examples/first-nan.ts'), 'utf8');
  const cwd = project({
    'first-nan.ts': text,
    'main.js': ['const limit = {}.limit;', 'const parts = limit + 1;', 'parts * 2;'],
  });
  fs.mkdirSync(path.join(cwd, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/whyslice'));
  const options = [
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--typeRoots',
    `${ROOT}/node_modules/@types`,
    '--types',
    'node',
  ];
  const [checked, ran] = await Promise.all([
    node(cwd, path.join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'first-nan.ts'),
    whyslice(cwd, 'run', '--analysis', 'first-nan.ts', 'main.js'),
  ]);
  t.match(checked, { status: 0, stdout: /^$/ });
  t.equal(ran.stderr, 'main.js:2:15: undefined + 1 is NaN\n');
});
