import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { switchPredicates } from '../dist/index.js';
import { casesIn, marksOf } from './support/cases.js';
import { CLI, linesOf, project, ROOT, start, whyslice } from './support/project.js';
import { codesOf, instancesIn, switchLines } from './support/switching.js';
import { isThorough, SLOW } from './support/thorough.js';

t.jobs = 2;

for (const { name, entry, files, stage } of casesIn('switches').filter((_, i) => isThorough || i % 2 === 0)) {
  t.test(name, async (t) => {
    const all = !name.includes('fifty-thousand');
    const found = await switchPredicates({ cwd: stage(), program: entry, all, output: 'ignore' });
    const expected = marksOf(files).flatMap(({ place, expression }) =>
      expression.split(',').map((n) => `${place}#${n}`),
    );
    t.same(instancesIn(found).sort(), expected.sort());
    t.equal(found.complete, all);
    if (!all) t.ok(found.tried < 10 && found.total > 50_000, 'the nearest come first');
  });
}

/** Each has one predicate; then the outcome to force, and what it gives as it is and forced. */
const KINDS = [
  ['r = 0 && "right"', true, 0, 'right'],
  ['r = 5 && "right"', false, 'right', 5],
  ['r = 5 || "right"', false, 5, 'right'],
  ['r = 0 || "right"', true, 'right', 0],
  ['r = 0 ?? "right"', false, 0, 'right'],
  ['r = null ?? "right"', true, 'right', null],
  ['r = 5; r ||= "right"', false, 5, 'right'],
  ['r = 0; r ||= "right"', true, 'right', 0],
  ['r = 5; r &&= "right"', false, 'right', 5],
  ['r = null; r ??= "right"', true, 'right', null],
  ['o = { a: 0 }; o.a &&= "right"; r = o.a', true, 0, 'right'],
  ['o = { a: 0 }; r = [o["a"] ||= "right", o.a]', true, ['right', 'right'], [0, 0]],
  ['o = [{ a: 1 }]; i = 0; o[i++].a ??= "right"; r = [o[0].a, i]', false, [1, 1], ['right', 1]],
  ['r = new (class { #a = 1; m() { this.#a ||= "right"; return this.#a; } })().m()', false, 1, 'right'],
  [
    'i = 0; r = new (class { #a = 1; me() { i++; return this; } m() { (this.me()).#a ||= 2; return [this.#a, i]; } })().m()',
    false,
    [1, 1],
    [2, 1],
  ],
  ['r = ({ __proto__: { a: 1 }, m() { super["a"] ||= 2; return this.a; } }).m()', false, 1, 2],
  [
    'o = null; o = (() => 1); o ||= function () {}; r = typeof o + o.length + o.name',
    false,
    'function0o',
    'function0o',
  ],
  ['r = (String || Number)("7")', false, '7', 7],
  ['r = [...([1] || [2])]', false, [1], [2]],
  ['r = 1 > 2 ? "yes" : "no"', true, 'no', 'yes'],
  ['if (r = 0, r) r = "then"', true, 0, 'then'],
  ['r = "none"; switch (1) { case 2: r = "two"; }', true, 'none', 'two'],
  ['switch (1) { case 1: r = "one"; break; default: r = "other"; }', false, 'one', 'other'],
  ['r = 0; while (r < 2) r++', false, 2, 0],
  ['r = 0; do r++; while (r < 3)', false, 3, 1],
  ['for (r = 0; r < 0; ) r += 5', true, 0, 5],
];

t.test('each kind of predicate is forced alike among counters and in a trace', async (t) => {
  const cwd = project({
    'main.cjs': KINDS.map(([code]) => `{ let r, o, i; ${code}; console.log(JSON.stringify(r)); }`),
  });
  const force = KINDS.map(([, outcome], i) => `main.cjs:${i + 1}#1=${outcome}`);
  const printed = (column) => KINDS.map((row) => `${JSON.stringify(row[column])}\n`).join('');
  const { forced } = await switchPredicates({ cwd, program: 'main.cjs', force, output: 'ignore' });
  t.same(forced.output, { before: printed(2), after: printed(3) });
  t.same(
    forced.forces.filter(({ changed }) => changed !== 1),
    [],
  );
  const flags = force.flatMap((each) => ['--force', each]);
  const { stdout } = await start(cwd, [CLI, 'switch', 'main.cjs', '--interactive', ...flags], {}, '').ended;
  t.match(stdout, printed(3));
});

/** `§` is before the operator whose left side is forced; then the outcome, and `r` as it is and forced. */
const OPERANDS = [
  ['if (1 §&& 1) r = "then"; else r = "else"', false, 'then', 'else'],
  ['if (0 §|| 0) r = "then"; else r = "else"', true, 'else', 'then'],
  ['if (0 §&& 1) r = "then"; else r = "else"', true, 'else', 'then'],
  ['r = 0; while (r < 3 §&& 1) r++', false, 3, 0],
  ['r = 0; do r++; while (r < 3 §&& 1)', false, 3, 1],
  ['for (r = 0; 0 §|| r < 0; ) r++', true, 0, 1],
  ['r = 0 §|| 0 ? "yes" : "no"', true, 'no', 'yes'],
  ['r = !(1 §&& 1)', false, false, true],
  ['r = 1 §&& 1 && 1 ? "yes" : "no"', false, 'yes', 'no'],
  ['r = 1 && (0 §|| 0) ? "yes" : "no"', true, 'no', 'yes'],
  ['r = (0, 0 §|| 0) ? "yes" : "no"', true, 'no', 'yes'],
  ['r = (1 ? 0 §|| 0 : 0) ? "yes" : "no"', true, 'no', 'yes'],
  ['r = ((1 §&& 1) ?? 1) ? "yes" : "no"', false, 'yes', 'no'],
  ['r = (null §?? 1) ? "yes" : "no"', true, 'yes', 'no'],
  ['r = ((1 §&& 1) as unknown satisfies unknown)! ? "yes" : "no"', false, 'yes', 'no'],
  ['r = 0; r = (r §||= 0) ? "yes" : "no"', true, 'no', 'yes'],
  ['r = [{ a: 1 }]; r = (r[0].a §&&= 1) ? "yes" : "no"', false, 'yes', 'no'],
  ['r = (1 §&& "b") || "c"', false, 'b', 'c'],
  ['r = 0 §|| "b" || "c"', true, 'b', 0],
  ['r = null §?? "b" ?? "c"', true, 'b', null],
  ['r = 0; 1 §&& 1 && r++', false, 1, 0],
  ['r = String(5 §&& 6) ? 5 && 7 : 0', false, 7, 7],
];

t.test('a forced operand has its outcome in a condition, and its value elsewhere', async (t) => {
  const lines = OPERANDS.map(([code]) => `{ let r: any; ${code}; console.log(JSON.stringify(r)); }`);
  const cwd = project({ 'main.ts': lines.map((line) => line.replace('§', '')) });
  const force = OPERANDS.map(([, outcome], i) => `main.ts:${i + 1}:${lines[i].indexOf('§') + 1}#1=${outcome}`);
  const printed = (column) => OPERANDS.map((row) => `${JSON.stringify(row[column])}\n`).join('');
  const { forced } = await switchPredicates({ cwd, program: 'main.ts', force, output: 'ignore' });
  t.same(forced.output, { before: printed(2), after: printed(3) });
  // With an expected value, each run is traced.
  const traced = await switchPredicates({
    cwd,
    program: 'main.ts',
    force,
    at: 'main.ts:8:r',
    expect: '1',
    output: 'ignore',
  });
  t.same(traced.forced.output, forced.output);
});

const grade = (options) =>
  switchPredicates({ cwd: path.join(ROOT, 'examples/grade'), program: 'grade.js', output: 'ignore', ...options });

t.test('a critical predicate is explained, and drawn', SLOW, async (t) => {
  const found = await grade();
  t.match(found.critical, [
    {
      ...{ file: 'grade.js', line: 6, column: 7, instance: 3, instances: 4, original: false },
      operands: [
        { expression: 'score', value: '50' },
        { expression: 'passMark', value: '50' },
      ],
      force: 'grade.js:6:7#3=true',
      parting: { original: { line: 9 }, switched: { line: 7 }, moreInSwitched: [{ line: 7 }] },
    },
  ]);
  t.same(linesOf({ lines: found.critical[0].slice }), [3, 6, 12]);
  t.match(await found.render('dot'), /if \(score[^\n]*CRITICAL/);
  t.match(await found.render('svg'), /<svg[^]*critical/);
  const forced = await grade({ force: found.critical[0].force });
  t.match(forced.forced.results, [{ before: 'failed', after: 'passed' }]);
  const docs = fs.readFileSync(path.join(ROOT, 'docs/switch.md'), 'utf8');
  for (const shown of [found, forced]) t.match(docs, await shown.render('text'), 'the docs show what it prints');
});

t.test('orders and budgets, with honest counts', SLOW, async (t) => {
  const lines = [
    'let fee = 0, noise = 0;',
    'if (1 > 2) fee = 5;',
    'for (let i = 0; i < 3; i++) noise++;',
    'require("node:assert").equal(fee, 5);',
  ];
  t.match(await switchLines(lines), { tried: 1, total: 5, complete: false, searches: [{ ending: 'found' }] });
  t.match(await switchLines(lines, { order: 'last-first' }), { tried: 5, complete: true, critical: [{ line: 2 }] });
  const cut = await switchLines(lines, { order: 'last-first', maxRuns: 2 });
  t.match(cut, { tried: 2, total: 5, complete: false, searches: [{ ending: 'budget' }] });
  t.match(await cut.render('text'), /Tried 2 of 5 instances[^]*The budget ran out/);
  const late = await switchLines(lines, { order: 'last-first', budget: 1e-6 });
  t.match(late, { complete: false, searches: [{ ending: 'budget' }] });
});

t.test('a long loop near the failure leaves the other predicates their turn', async (t) => {
  const found = await switchLines([
    'let rate = 1;',
    'if (process.argv.length > 5) rate = 2;',
    'for (let i = 0; i < 2000; i++) rate = rate + 0;',
    'const seen = { rate };',
    'for (const round of Array(2000)) if (round) seen.rate = 0;',
    'require("assert").equal(seen.rate, 2);',
  ]);
  t.same(instancesIn(found), ['main.cjs:2#1']);
  t.ok(found.total > 4000 && found.tried < 30, `after ${found.tried} of ${found.total}`);
});

t.test('a program succeeds by its output, by a value, or by each of its inputs', SLOW, async (t) => {
  const cwd = project({
    'main.cjs': [
      'const n = Number(require("node:fs").readFileSync(0, "utf8"));',
      'const verdict = { word: n > 50 ? "pass" : "fail" };',
      'console.log(verdict.word);',
    ],
    'inputs/edge.in': '50',
    'inputs/edge.out': 'pass\n',
    'inputs/high.in': '70',
    'inputs/high.out': 'pass\n',
    'saved on windows.txt': '\ufeffpass\r\n',
  });
  const options = { cwd, program: 'main.cjs', output: 'ignore', stdin: '50' };
  const printed = await whyslice(
    cwd,
    'switch',
    'main.cjs',
    '--stdin',
    'inputs/edge.in',
    '--expect-output',
    'saved on windows.txt',
  );
  t.match(printed, { status: 0, stdout: 'The program succeeds if `n > 50` at main.cjs:2 is true.' });
  t.equal(printed.stderr.match(/network calls/g).length, 1, 'what stays real is said once');
  const valued = await switchPredicates({ ...options, at: 'main.cjs:2:verdict', expect: '{ word: "pass" }' });
  t.same(instancesIn(valued), ['main.cjs:2#1']);
  t.same(codesOf(await switchPredicates({ ...options, at: 'main.cjs:1:n', expect: '50' })), ['no-failure']);
  const inputs = await switchPredicates({ ...options, stdin: undefined, inputs: 'inputs' });
  t.match(inputs.critical, [{ line: 2, test: /edge/ }]);
});

t.test('a failure in built code is reported on its source', async (t) => {
  const source = [
    'export function fee(weight: number): number {',
    '  type Unused = 1;',
    '',
    '  return weight > 20 ? 9 : 5;',
    '}',
  ];
  const { code, map } = (await import('esbuild')).transformSync(source.join('\n'), {
    loader: 'ts',
    format: 'cjs',
    sourcemap: true,
    sourcefile: '../src/fee.ts',
  });
  const cwd = project({
    'src/fee.ts': source,
    'dist/fee.js': `${code}//# sourceMappingURL=fee.js.map\n`,
    'dist/fee.js.map': map,
    'main.cjs': ['require("node:assert").equal(require("./dist/fee.js").fee(20), 9);'],
  });
  const options = { cwd, program: 'main.cjs', output: 'ignore' };
  const { critical } = await switchPredicates(options);
  t.match(critical, [
    { file: 'src/fee.ts', line: 4, column: 10, parting: { switched: { file: 'src/fee.ts', text: '9' } } },
  ]);
  t.match((await switchPredicates({ ...options, force: critical[0].force })).forced.results, [{ after: 'passed' }]);
});

t.test('bad input is refused with a reason', async (t) => {
  const lines = ['let a = 1;', 'a = a > 0 && a < 2 ? 1 : 2;'];
  for (const [options, message] of [
    [{ force: 'main.cjs:2' }, /which outcome/],
    [{ force: 'main.cjs=true' }, /does not name a predicate/],
    [{ force: 'main.cjs:1=true' }, /no predicate at main.cjs:1/],
    [{ force: 'main.cjs:99=true' }, /no predicate at main.cjs:99/],
    [{ force: 'main.cjs:2=true' }, /Line 2 has 2 predicates/],
    [{ force: 'main.cjs:2:5#0=true' }, /names no instances/],
    [{ force: 'mian.cjs:2=true' }, /mian.cjs/],
    [{ at: 'main.cjs:2:a' }, /needs both/],
    [{ at: 'main.cjs:2:a', expect: 'pass' }, /no value to expect/],
    [{ at: 'main.cjs:2:a', expect: '{' }, /no value to expect/],
    [{ at: 'main.cjs:2:a', expect: '-"x"' }, /no value to expect/],
    [{ order: 'random' }, /random/],
    [{ budget: 0 }, /no valid budget/],
  ])
    await t.rejects(switchLines(lines, options), { name: 'WhysliceError', message }, JSON.stringify(options));
  const cwd = project({ 'main.cjs': lines });
  const passing = await whyslice(cwd, 'switch', 'main.cjs', '--format', 'json');
  t.match(passing, { status: 1, stderr: /succeeds as it is/ });
  t.same(JSON.parse(passing.stdout).critical, []);
  t.match(await whyslice(cwd, 'switch', 'main.cjs', '--force', 'main.cjs:2:5#9=false'), {
    status: 1,
    stdout: /never reached/,
  });
  t.match(await whyslice(cwd, 'switch', 'main.cjs', '--expect-output', 'none.txt'), { status: 2, stderr: /none.txt/ });
});
