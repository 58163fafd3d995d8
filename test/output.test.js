import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import * as library from '../dist/index.js';
import { CLI, project, ROOT, start, whyslice } from './support/project.js';

const { slice } = library;
const cart = await slice({ cwd: ROOT, program: 'examples/cart.ts', at: 'examples/cart.ts:27:due', output: 'ignore' });

t.test('the library exports only what it means to', async (t) => {
  t.same(Object.keys(library), [
    'WhysliceError',
    'diff',
    'doctor',
    'evaluate',
    'graph',
    'locate',
    'open',
    'record',
    'run',
    'slice',
    'stack',
    'switchPredicates',
    'values',
    'why',
  ]);
});

t.test('text fits a narrow terminal, and has colour only on request', async (t) => {
  const rows = (await cart.render('text', { width: 50 })).split('\n').slice(2);
  t.same(
    rows.filter((row) => row.length > 50),
    [],
  );
  t.notOk((await cart.render('text')).includes('\x1b'));
  t.ok((await cart.render('text', { color: true })).includes('\x1b['));
  const args = [CLI, 'slice', 'examples/cart.ts', '--at', 'examples/cart.ts:27'];
  const { stdout, stderr } = await start(ROOT, args, { FORCE_COLOR: '1', NO_COLOR: '1' }).ended;
  t.equal(stdout, await cart.render('text'));
  t.match(stderr, 'Thank you, Ada!', "the program's output goes to standard error");
});

t.test('the graph', async (t) => {
  const graph = cart.graph();
  const edges = graph
    .edges()
    .map((edge) => `${graph.node(edge.v).line} ${edge.name} ${graph.node(edge.w).line} ${graph.edge(edge).labels}`);
  for (const edge of ['11 data 17 sum', '11 data 11 sum', '14 control 17 ', '26 data 27 shipping'])
    t.ok(edges.includes(edge), edge);
  t.match(
    graph
      .nodes()
      .map((id) => graph.node(id))
      .filter(({ isCriterion }) => isCriterion),
    [{ line: 27, distance: 0 }],
  );
  t.ok(cart.graph({ nodes: 'step' }).nodeCount() > graph.nodeCount());

  const dot = await cart.render('dot');
  t.match(dot, /subgraph cluster_\d+ {\n\s+graph \[label="total"/);
  t.match(dot, /style=dashed/);
  t.notMatch(dot, /Cut:/);
  t.equal(cart.graph({ maxNodes: 4 }).nodeCount(), 4);
  t.match(
    await cart.render('dot', { maxNodes: 4 }),
    `Cut: the 4 of ${graph.nodeCount()} statements nearest to the criterion`,
  );
});

t.test("the user's text stays text", async (t) => {
  const source = [String.raw`const a = "</text><script>&amp; \\N \" \\l";`, 'const b = a + "\x1b[2J";'];
  const result = await slice({ cwd: project({ 'a"<b>.js': source }), program: 'a"<b>.js', at: 'a"<b>.js:2:b' });
  const svg = await result.render('svg');
  t.match(svg, String.raw`&lt;/text&gt;&lt;script&gt;&amp;amp; \\N \&quot; \\l`);
  t.notMatch(svg, /<script|<b>/);
  t.notOk((svg + (await result.render('text'))).includes('\x1b'));
});

t.test('-o infers the format', async (t) => {
  const cwd = project({ 'app.js': ['const a = 1;'] });
  for (const [file, opening] of Object.entries({
    'g.svg': '<?xml',
    'g.dot': 'digraph',
    'g.json': '{',
    'g.txt': 'Why is',
  })) {
    t.match(await whyslice(cwd, 'slice', '-o', file, '--at', 'app.js:1', 'app.js'), { status: 0, stdout: /^$/ });
    t.ok(fs.readFileSync(path.join(cwd, file), 'utf8').startsWith(opening), file);
  }
});
