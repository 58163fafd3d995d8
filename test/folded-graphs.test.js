// Graphs of large slices: what they open on, what is folded, and that they can be read.
/* global document, requestAnimationFrame, window */
import { spawn } from 'node:child_process';
import events from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import t from 'tap';
import { slice, switchPredicates } from '../dist/index.js';
import { edgesOf } from '../dist/slicer/folding/edges.js';
import { foldGraph, leavesOf } from '../dist/slicer/folding/folds.js';
import { once } from '../dist/support/once.js';
import { browserFor, NEEDS_BROWSER } from './support/browser.js';
import { CLI, project, ROOT, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const open = browserFor(t);
const IN_BROWSER = { ...NEEDS_BROWSER, ...SLOW };

/** A function whose every statement is in the slice of its result. */
const chain = (name, length) => [
  `function ${name}(n0) {`,
  ...Array.from({ length }, (_, i) => `  const n${i + 1} = n${i} + 1;`),
  `  return n${length};`,
  '}',
];
const STEPS = Array.from({ length: 8 }, (_, i) => `step${i}`);

const cwd = project({
  'node_modules/rates/index.js': [...chain('base', 3), ...chain('rate', 3), 'exports.rate = (n) => rate(base(n));'],
  'steps.js': [...STEPS.flatMap((name) => chain(name, 2)), `module.exports = [${STEPS.join(', ')}];`],
  '<b>"odd".js': [...chain('odd', 30), 'module.exports = odd;'],
  'app.js': [
    "const { rate } = require('rates');",
    "const steps = require('./steps.js');",
    `const odd = require('./<b>"odd".js');`,
    'const seed = 1;',
    'let weight = odd(rate(seed));',
    'for (const step of steps) weight = step(weight);',
    ...chain('fee', 14),
    'let due = fee(weight);',
    'if (due > 1000) due = 0;',
    'console.log(due);',
  ],
});
const OPTIONS = { cwd, program: 'app.js', include: ['node_modules/rates'], output: 'ignore' };
const AT = 'app.js:26:due';
const large = once(() => slice({ ...OPTIONS, at: AT, explorable: true }));

/** The text of each node. */
const labelsIn = (dot) =>
  [...dot.matchAll(/^ +n\d+ \[label="(.*?)(?<!\\)", /gm)].map(([, label]) => label.replaceAll('\\l', '\n'));

t.test('a file of a large slice has the story, and says what is folded', async (t) => {
  const result = await large();
  const dot = await result.render('dot');
  const labels = labelsIn(dot);
  const total = result.graph({ maxNodes: Infinity }).nodeCount();
  for (const { line, code, detail } of result.story.filter((entry) => entry.line !== 26))
    t.ok(
      labels.some((label) => label.startsWith(`${line}  ${code}`) && label.includes(detail.replace(/^→ /, ''))),
      `${code} has its values`,
    );
  t.match(labels.at(-1), /^26 {2}console.log\(due\);\n.*due = 67/, 'the criterion comes last');
  t.ok(labels.includes('+ package rates\n  13 statements in 4 functions\n'));
  const folded = labels.map((label) => Number(/^\+[^]*?(\d+) (more )?statements/.exec(label)?.[1] ?? 0));
  const shown = folded.filter((count) => count === 0).length;
  t.equal(shown + folded.reduce((sum, count) => sum + count), total, 'each statement is shown or counted');
  t.match(dot, `${shown} of ${total} statements`);
  t.match(dot, 'Grey: the shortest way');

  const svg = await result.render('svg');
  t.ok(Number(/<svg width="(\d+)pt"/.exec(svg)[1]) < 900, 'it is no wider than a screen');
  t.match(svg, '&lt;b&gt;&quot;odd&quot;.js');
});

t.test('either option draws the graph without folds, and a small slice needs neither', async (t) => {
  const result = await large();
  t.match(await result.render('dot', { maxNodes: 30 }), 'Cut: the 30 of');
  const plain = await result.render('dot', { nodes: 'statement' });
  t.match(plain, 'Cut: the 60 of');
  t.equal(result.graph().nodeCount(), 60);
  const run = (...flags) =>
    whyslice(cwd, 'slice', 'app.js', '--at', AT, '--include', 'node_modules/rates', '--format', 'dot', ...flags);
  t.equal((await run()).stdout, await result.render('dot'));
  t.equal((await run('--nodes', 'statement')).stdout, plain);

  const small = await slice({ ...OPTIONS, at: 'node_modules/rates/index.js:11' });
  t.equal(await small.render('dot'), await small.render('dot', { maxNodes: 60 }));
});

t.test('with no story, the nearest nodes are shown, but not those of a package', async (t) => {
  const labels = labelsIn(await (await slice({ ...OPTIONS, at: 'app.js:4:seed', direction: 'forward' })).render('dot'));
  t.match(
    labels.find((label) => !label.startsWith('+')),
    /^4 {2}const seed/,
    'the criterion comes first',
  );
  t.ok(labels.some((label) => label.startsWith('5  let weight')));
  t.ok(labels.some((label) => label.startsWith('+ package rates')));
  t.notOk(labels.some((label) => label.includes('exports.rate')));
});

t.test('what did not happen is drawn, though it is no node of the slice', async (t) => {
  const source = [
    ...chain('fee', 24),
    'const cart = {};',
    'setTimeout(() => (cart.tax = 5));',
    'const due = fee(1) + cart.tax;',
  ];
  const result = await slice({ cwd: project({ 'a.js': source }), program: 'a.js', at: 'a.js:30:due' });
  t.match(
    result.story.filter(({ kind }) => kind === 'late-write'),
    [{ line: 29 }],
  );
  const dot = await result.render('dot');
  const [, name] = /(n\d+) \[label="29 .*style="filled,dashed"/.exec(dot);
  t.same(
    dot.match(new RegExp(`^.*(\\b${name} ->|-> ${name} ).*$`, 'gm')).filter((row) => !row.includes('invis')),
    [],
  );
});

t.test('the graph of a search keeps its critical predicate', SLOW, async (t) => {
  const dot = await (
    await switchPredicates({ cwd, program: 'app.js', expectedOutput: '0\n', output: 'ignore' })
  ).render('dot');
  t.match(dot, /label="25 {2}if \(due > 1000\).*CRITICAL/);
});

/** The fewest folded nodes between any of `starts` and any of `ends`. */
function gapBetween(graph, starts, ends, shown) {
  for (let [gap, front] = [0, starts]; gap < graph.nodeCount(); gap++) {
    const next = [...new Set(front.flatMap((id) => graph.successors(id)))];
    if (next.some((id) => ends.includes(id))) return gap;
    front = next.filter((id) => !shown.has(id));
  }
  return Infinity;
}

t.test('whichever folds are open, no node is lost and no edge says more than is true', async (t) => {
  for (const [at, direction] of [
    [AT, 'backward'],
    ['app.js:4:seed', 'forward'],
    ['app.js:6:weight', 'both'],
  ]) {
    const result = await slice({ ...OPTIONS, at, direction });
    const graph = result.graph({ maxNodes: Infinity });
    const chosen = graph.nodes().filter((id, i) => graph.node(id).isCriterion || i % 23 === 5);
    const focus = { nodes: new Map(chosen.map((id) => [id, graph.node(id)])) };
    const [opened, faults] = [[], []];
    let indirect = 0;
    for (;;) {
      const folded = foldGraph(result, graph, focus, opened);
      const leaves = leavesOf(folded.parts).filter(({ isOpen }) => !isOpen);
      const membersOf = new Map(leaves.map(({ id, members = [id] }) => [id, members]));
      const shown = new Set(leaves.flatMap(({ kind, id }) => (kind === 'node' ? id : [])));
      const folds = leaves.filter(({ kind }) => kind === 'fold');
      const edges = edgesOf(folded);
      const check = (isTrue, what) => isTrue || faults.push(`${what}, with ${opened.length} folds open`);

      check(String([...membersOf.values()].flat().sort()) === String(graph.nodes().sort()), 'a node is lost or twice');
      const between = graph.edges().filter(({ v, w }) => shown.has(v) && shown.has(w));
      check(edges.filter(({ direct }) => direct).length === between.length, 'a direct edge is lost');
      for (const { from, to, direct, via } of edges) {
        const gap = gapBetween(graph, membersOf.get(from), membersOf.get(to), shown);
        check(direct ? graph.hasEdge(from, to, direct.kind) : gap === via, `${from} to ${to} is untrue`);
        check(direct || via > 0 || !shown.has(from) || !shown.has(to), `${from} to ${to} looks direct`);
        indirect += Number(via > 0);
      }
      for (const { id } of folds)
        check(edges.filter(({ from, to }) => from === id || to === id).length <= 1, `a path leads through ${id}`);
      const joined = new Set(chosen.filter((id) => graph.node(id).isCriterion));
      for (const id of joined) for (const { from, to } of edges) if (from === id || to === id) joined.add(from).add(to);
      check(joined.size === leaves.length, 'a node is not joined to the criterion');

      if (folds.length === 0) break;
      opened.push(folds[(7 * opened.length) % folds.length].id);
    }
    t.same(faults, [], direction);
    t.ok(opened.length > 8 && indirect > 0, 'there were folds, and edges through them');
  }
});

t.test("the editor's panel gets the same graph, and opens its folds", SLOW, async (t) => {
  const child = spawn(process.execPath, [CLI, 'editor'], { cwd, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  t.teardown(() => (child.disconnect(), events.once(child, 'exit')));
  await events.once(child, 'message');
  async function ask(method, params) {
    child.send({ type: 'ask', id: 1, method, params });
    for await (const [{ type, answer }] of events.on(child, 'message')) if (/answer|refusal/.test(type)) return answer;
  }
  const { id } = await ask('value', { file: 'app.js', line: 26, expression: 'due' });
  const first = await ask('graph', { slice: id });
  t.match(first.lines[first.criterion], { file: 'app.js', line: 26 });
  t.match(first.svg, /\d+ of \d+ statements/);
  const fold = first.folds.find((each) => each?.includes('fee'));
  const second = await ask('graph', { slice: id, opened: [fold] });
  t.ok(second.folds.includes(fold));
  t.notMatch(first.svg, 'function fee(n0)');
  t.match(second.svg, 'function fee(n0)');
});

async function pageOf(t, result, hash = '') {
  const file = path.join(project({}), 'report.html');
  fs.writeFileSync(file, await result.render('html'));
  const page = await open(t, file, `#view=slice${hash}`);
  await page.setViewportSize({ width: 1280, height: 800 });
  const drawn = async () => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await page.see('.frame[aria-busy=false] .node');
  };
  await drawn();
  return Object.assign(page, {
    drawn,
    /** In pixels on the screen. */
    smallestText: () =>
      page
        .locator('.sheet text')
        .evaluateAll((all) => Math.min(...all.map((each) => each.getAttribute('font-size') * each.getScreenCTM().a))),
    /** Whether nothing hides or covers any corner of the node. */
    isInSight: (name) =>
      page.button(name).evaluate((node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        const corners = [left + 1, right - 1].flatMap((x) => [top + 1, bottom - 1].map((y) => [x, y]));
        return corners.every((corner) => document.elementFromPoint(...corner)?.closest('.frame'));
      }),
  });
}

t.test('the example opens with its criterion and its fault in sight', IN_BROWSER, async (t) => {
  const options = { cwd: ROOT, program: 'examples/cart.ts', at: 'examples/cart.ts:27:due', output: 'ignore' };
  const page = await pageOf(t, await slice({ ...options, explorable: true }));
  t.ok((await page.smallestText()) > 11.9);
  t.ok(await page.isInSight('Line 27'));
  t.ok(await page.isInSight('Line 14'));
  await page.locator('[data-line="23"] .number').click();
  await page.see('.node.marked', 'const items');
  t.ok(await page.isInSight('Line 21'), 'a later line of a statement brings its node into sight');
  await page.button('Projector').click();
  await page.drawn();
  t.ok((await page.smallestText()) > 17);
  await page.leave();
});

t.test('a fold opens and closes in its place, by mouse and by keyboard', IN_BROWSER, async (t) => {
  const page = await pageOf(t, await large());
  await page.see('.hops', 'Story');
  t.ok((await page.smallestText()) > 11.9);
  t.ok(await page.isInSight('Line 26'));
  const count = () => page.locator('.node').count();
  const before = await count();

  const fold = page.locator('.fold[aria-description^="package rates"]');
  t.notOk(await page.isInSight('package rates'));
  await page.locator('.frame').focus();
  while (!(await fold.evaluate((node) => node === document.activeElement))) await page.keyboard.press('Tab');
  t.ok(await page.isInSight('package rates'), 'the picture follows the focus');
  const placeOf = async () => (({ x, y }) => [Math.round(x), Math.round(y)])(await fold.boundingBox());
  const place = await placeOf();
  await page.keyboard.press('Enter');
  await page.see('.fold[aria-expanded=true]:focus');
  t.same(await placeOf(), place);
  await page.button(/^\+ rate in /).click();
  await page.see('.node', 'function rate(n0)');
  const opened = await count();

  await page.button('Narration').click();
  await page.reload();
  await page.button('Graph').click();
  await page.drawn();
  t.equal(await count(), opened, 'neither another panel nor a reload closes them');
  await fold.focus();
  await page.keyboard.press(' ');
  await page.see('.fold[aria-expanded=false]:focus');
  t.equal(await count(), before);

  await page.keyboard.press('+');
  await page.see('.hops', 'hops');
  await page.keyboard.press('-');
  await page.see('.hops', 'Story');
  await page.drawn();
  t.match(await page.saved('Save SVG'), /Why is `due` 67[^]*package rates/);
  await page.leave();
});

t.test('after Fit, a button or a click makes the text legible again', IN_BROWSER, async (t) => {
  const page = await pageOf(t, await large(), '&file=steps.js&line=2');
  await page.see('.fold.marked');
  for (const name of ['Read', 'Line 26']) {
    await page.button('Fit').click();
    t.ok((await page.smallestText()) < 9);
    await page.button(name).click();
    t.ok((await page.smallestText()) > 11.9, name);
  }
  t.ok(await page.isInSight('Line 26'));
  await page.locator('.frame').hover();
  await page.mouse.wheel(0, -5000);
  await page.button(/^0 more above/).waitFor();
  t.ok((await page.smallestText()) > 11.9, 'the wheel scrolls');

  await page.evaluate(axe.source);
  for (const theme of ['light', 'dark']) {
    const { violations } = await page.evaluate(() => window.axe.run('.pane:has(.canvas)'));
    t.same(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
      theme,
    );
    await page.button('Dark').click();
  }
  await page.leave();
});

t.test('a clicked value has no story, and opens on its nearest causes', IN_BROWSER, async (t) => {
  const page = await pageOf(t, await large());
  await page.value(15, 'n7').click();
  await page.see('.node.marked', 'const n8');
  t.ok(await page.isInSight('Line 14'));
  await page.see('.fold');
  t.notMatch(await page.texts('.hops'), ['Story']);
  await page.leave();
});
