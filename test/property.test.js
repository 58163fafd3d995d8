// The two promises of a slicer, on generated programs. SEED and PROGRAMS widen the search.
import t from 'tap';
import { slice } from '../dist/index.js';
import { generate, randomSource } from './support/programs.js';
import { linesOf, node, project, whyslice } from './support/project.js';
import { sliceInRealm } from './support/realm.js';

const SEED = Number(process.env.SEED ?? 1);
const PROGRAMS = Number(process.env.PROGRAMS ?? 30);
const LITERAL = /#(\d)#/g;

const random = randomSource(SEED);
const text = [];
const programs = Array.from({ length: PROGRAMS }, () => {
  const lines = generate(random);
  text.push('console.log(JSON.stringify((() => {');
  const first = text.length + 1;
  text.push(...lines.map((line) => line.replace(LITERAL, '$1').replace(/\b[WT]\(/g, '(')), '})()));');
  return { lines, first, criterion: first + lines.length - 2 };
});
const cwd = project({ 'main.cjs': text });
const at = programs.map(({ criterion }) => `main.cjs:${criterion}:result`);
const sliceAll = (options) => sliceInRealm('main.cjs', text.join('\n'), { at, ...options });

/** Runs a program uninstrumented, and notes each decision that it takes. */
function observe(lines) {
  const decisions = [];
  const body = lines.join('\n').replace(LITERAL, '$1');
  const [result] = new Function('W', 'T', body)(
    (value) => (decisions.push(value), value),
    (value) => (decisions.push(!!value), value),
  );
  return { result, decisions: decisions.join() };
}

/** Each way to change one literal on the lines that `isChosen` picks, and whether it changes only the result. */
function* perturbations({ lines, first }, isChosen) {
  const original = observe(lines);
  for (const [i, line] of lines.entries()) {
    for (const match of isChosen(first + i) ? line.matchAll(LITERAL) : []) {
      const changed = `${line.slice(0, match.index)}${Number(match[1]) + 2}${line.slice(match.index + 3)}`;
      const { result, decisions } = observe(lines.with(i, changed));
      if (decisions === original.decisions) yield { line: first + i, changed, matters: result !== original.result };
    }
  }
}

t.test('the instrumented run prints what the plain one prints', async (t) => {
  const plain = await node(cwd, 'main.cjs');
  t.equal(plain.stdout.split('\n').length, PROGRAMS + 1);
  t.equal((await whyslice(cwd, 'run', 'main.cjs', '--strict')).stdout, plain.stdout);
  t.equal((await whyslice(cwd, 'run', 'main.cjs', '--strict', '--out', 'run.trace')).stdout, plain.stdout);
});

for (const [kind, valueBudget] of [
  ['full', 0],
  ['full', 1e7],
  ['data', 0],
]) {
  t.test(`a literal outside a ${kind} slice does not change the value (value budget ${valueBudget})`, async (t) => {
    const result = await sliceAll({ kind, valueBudget });
    const inSlice = new Set(linesOf(result));
    const values = programs.map(({ lines }) => observe(lines).result);
    t.same(
      result.criteria.map(({ value }) => Number(value)),
      values,
    );

    const outside = programs.flatMap((program) => [...perturbations(program, (line) => !inSlice.has(line))]);
    const inside = programs.flatMap((program) => [...perturbations(program, (line) => inSlice.has(line))]);
    t.same(
      outside.filter(({ matters }) => matters),
      [],
    );
    t.ok(outside.length > 10 * PROGRAMS, 'the slices leave much out');
    t.ok(inside.filter(({ matters }) => matters).length > PROGRAMS / 2, 'literals inside do change the value');
  });
}

t.test('within its function, a static slice holds the dynamic one', async (t) => {
  const dynamic = linesOf(await sliceAll());
  let leftOut = 0;
  for (const { lines, first, criterion } of programs) {
    const own = project({ 'main.cjs': text.slice(first - 2, first + lines.length) });
    const found = await slice({ cwd: own, at: `main.cjs:${criterion - first + 2}:result`, kind: 'static' });
    const held = new Set(linesOf(found).map((line) => line + first - 2));
    const start = lines.findIndex((each) => each.startsWith('const counter'));
    let depth = 0;
    const body = lines.flatMap((each, i) => {
      if (i >= start) depth += Number(each === '(() => {') - Number(each === '})();');
      return i >= start && depth === 0 && dynamic.includes(first + i) ? first + i : [];
    });
    t.same(
      body.filter((line) => !held.has(line)).map((line) => text[line - 1]),
      [],
    );
    leftOut += found.executedLines - held.size;
  }
  t.ok(leftOut > PROGRAMS, 'yet it is not the whole function');
});

t.test('a slice, written as a program, gives the same value', async (t) => {
  for (const { lines, first, criterion } of programs.slice(0, PROGRAMS / 10)) {
    const whole = text.slice(first - 2, first + lines.length);
    const options = { program: 'main.cjs', at: `main.cjs:${criterion - first + 2}:result`, output: 'ignore' };
    const { emitted } = await slice({ ...options, cwd: project({ 'main.cjs': whole }), emit: true });
    t.equal(emitted.reason, undefined, whole.join('\n'));
    const probed = emitted.text.split('\n').toSpliced(emitted.line, 0, 'report(result);').join('\n');
    const reported = [];
    new Function('report', 'console', probed)((value) => reported.push(value), { log() {} });
    t.same(reported, [observe(lines).result]);
  }
});

/**
 * Each program becomes a function of a package, and each of its literals a value that the program hands over, on a line
 * of its own. With `isLater`, the result is kept, and is asked for by another call.
 */
function throughPackage(isLater) {
  const ways = [
    { literal: (i) => `given[${i}]`, line: (_, n) => `${n},`, brackets: '[]' },
    { literal: (i) => `given.k${i}`, line: (i, n) => `k${i}: ${n},`, brackets: '{}' },
    { literal: (i) => `given[${i}]()`, line: (_, n) => `() => ${n},`, brackets: '[]' },
  ];
  const [kit, main, cases] = [[], ["const kit = require('kit');"], []];
  for (const [number, { lines }] of programs.entries()) {
    const { literal, line, brackets } = ways[number % ways.length];
    const literals = [];
    const body = lines
      .slice(0, -1)
      .map((each, row) =>
        each.replace(LITERAL, (_, n, column) => literal(literals.push({ n: Number(n), row, column }) - 1)),
      );
    const plain = body.map((each) => each.replace(/\b[WT]\(/g, '('));
    kit.push(`exports.run${number} = (given) => {`, ...plain, 'return (exports.last = result);', '};');
    main.push(`{ const now = kit.run${number}(${brackets[0]}`);
    const first = main.length + 1;
    main.push(...literals.map(({ n }, i) => line(i, n)), `${brackets[1]});`);
    main.push(`const result = ${isLater ? 'kit.later()' : 'now'}; console.log(result); }`);
    cases.push({ lines, literals, first, criterion: main.length });
  }
  kit.push('exports.later = () => exports.last;');
  return { cases, cwd: project({ 'main.cjs': main, 'node_modules/kit/index.js': kit }) };
}

for (const isLater of [false, true]) {
  const name = isLater
    ? 'a value that a package keeps changes with no literal outside its slice, unless a branch does'
    : "a package's result changes with no literal outside its slice, whatever branches that takes";
  t.test(name, async (t) => {
    const { cases, cwd } = throughPackage(isLater);
    const at = cases.map(({ criterion }) => `main.cjs:${criterion}:result`);
    const found = await slice({ cwd, program: 'main.cjs', at, output: 'ignore', valueBudget: isLater ? 0 : 1e6 });
    t.same(
      found.criteria.map(({ value }) => Number(value)),
      cases.map(({ lines }) => observe(lines).result),
    );
    t.same(found.incomplete, []);
    t.same([...new Set(found.lines.map(({ file }) => file))], ['main.cjs']);

    const inSlice = new Set(linesOf(found));
    const trials = cases.flatMap(({ lines, literals, first }) => {
      const original = observe(lines);
      return literals.flatMap(({ n, row, column }, i) => {
        const changed = `${lines[row].slice(0, column)}${n + 2}${lines[row].slice(column + 3)}`;
        const { result, decisions } = observe(lines.with(row, changed));
        const counts = !isLater || decisions === original.decisions;
        return counts
          ? { changed, line: first + i, isHeld: inSlice.has(first + i), matters: result !== original.result }
          : [];
      });
    });
    t.same(
      trials.filter(({ isHeld, matters }) => matters && !isHeld),
      [],
    );
    t.ok(trials.filter(({ isHeld }) => !isHeld).length > 10 * PROGRAMS, 'the slices leave much out');
    t.ok(trials.filter(({ matters }) => matters).length > PROGRAMS / 2, 'literals inside do change the value');
  });
}
