// Static graphs and slices, and slices as programs. The lessons show the plain cases; see docs.test.js.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { graph, slice } from '../dist/index.js';
import { linesOf, node, project, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const search = project({
  'search.ts': [
    'export function search(list: number[], wanted: number): number {',
    '  let found = -1;',
    '  let i = 0;',
    '  while (i < list.length) {',
    '    if (list[i] === wanted) {',
    '      found = i;',
    '      break;',
    '    }',
    '    i++;',
    '  }',
    '  return found;',
    '}',
  ],
});

t.test('the three graphs of a loop with a jump', async (t) => {
  const graphs = await graph({ cwd: search, file: 'search.ts', function: 6 });
  const nameOf = (i) => (i === 0 ? 'entry' : (graphs.nodes[i].line ?? 'exit'));
  const pairs = (edges) => edges.map(({ from, to }) => `${nameOf(from)}>${nameOf(to)}`).sort();
  const sorted = (text) => text.split(' ').sort();
  const ofKind = (wanted) => pairs(graphs.dependences.filter(({ kind }) => kind === wanted));
  t.same(pairs(graphs.flow), sorted('entry>2 2>3 3>4 4>5 4>11 5>6 5>9 6>7 7>11 9>4 11>exit'));
  t.same(pairs(graphs.postDominators), sorted('2>entry 3>2 4>3 11>4 11>5 7>6 11>7 4>9 exit>11'));
  t.same(ofKind('control'), sorted('entry>2 entry>3 entry>4 entry>11 4>5 5>6 5>7 5>9 5>4'));
  t.same(ofKind('data'), sorted('entry>4 entry>5 3>4 3>5 3>6 3>9 9>4 9>5 9>6 9>9 2>11 6>11'));
  t.match(await graphs.render('svg', { kind: 'flow' }), /i&#160;|i &lt; list\.length/);
  t.match(await whyslice(search, 'graph', 'search.ts', '--function', 'serch'), {
    status: 2,
    stderr: /Did you mean `search`/,
  });
});

t.test('a static slice follows calls, aliases and handlers within its function', async (t) => {
  const lines = [
    'function f(a, o, p) {',
    '  let x = 0;',
    '  let y = 1;',
    '  const bump = () => { y += a; };',
    '  x = 2;',
    '  p.k = a;',
    '  p.other = x;',
    '  try {',
    '    bump();',
    '    x = o.k;',
    '  } catch {',
    '    return x;',
    '  }',
    '  return y;',
    '}',
  ];
  const cwd = project({ 'f.js': lines });
  const at = async (line) => linesOf(await slice({ cwd, at: `f.js:${line}`, kind: 'static' }));
  t.same([2, 5, 6, 7, 10].filter(Set.prototype.has, new Set(await at(12))), [5, 6, 7, 10], 'x may be any object');
  t.same([3, 4, 5, 9, 10].filter(Set.prototype.has, new Set(await at(14))), [3, 4, 9, 10], 'line 10 may throw');
  for (const flags of [['-o', 'a.html'], ['--narrate'], ['--direction', 'forward']])
    t.match(await whyslice(cwd, 'slice', '--at', 'f.js:14', '--kind', 'static', ...flags), {
      status: 2,
      stderr: /static slice/,
    });
});

const emitted = async (lines, at, options) =>
  (
    await slice({
      cwd: project({ 'main.js': lines }),
      program: 'main.js',
      at: `main.js:${at}`,
      emit: true,
      output: 'ignore',
      ...options,
    })
  ).emitted;

t.test('a slice as a program keeps what its loops need', SLOW, async (t) => {
  const loop = [
    'let last = 0, i = 0;',
    'let noise = 0;',
    'while (i < 3) {',
    '  if (i === 0) last = 7;',
    '  noise += i;',
    '  i++;',
    '}',
    'console.log(last);',
  ];
  const { text, added } = await emitted(loop, 8);
  t.same(added, [6], 'without it, the loop would not end');
  t.notMatch(text, 'noise');
  t.equal((await node(project({ 'main.js': text }), 'main.js')).stdout, '7\n');
});

t.test('with CRLF and a byte order mark, it is the same program', async (t) => {
  const lines = ['const a = `x', 'y`; // kept', 'const b = 2; // gone', 'console.log(a.length);'];
  const [clean, saved] = await Promise.all([emitted(lines, 4), emitted(`\ufeff${lines.join('\r\n')}`, 4)]);
  t.equal(clean.text, 'const a = `x\ny`; // kept\nconsole.log(a.length);\n');
  t.same(saved, clean);
});

t.test('it says why it cannot, and writes over no other file', SLOW, async (t) => {
  const drawn = await emitted(['Math.random();', 'const a = Math.random();', 'console.log(a);'], 3);
  t.match(drawn, { text: undefined, reason: /it gives 0\.\d+/ });
  const cwd = project({
    'main.js': ['const a = require("./b.js");', 'console.log(a);'],
    'b.js': 'module.exports = 1;',
  });
  const emit = (file, program = 'main.js') => whyslice(cwd, 'slice', program, '--at', `${program}:1`, '--emit', file);
  t.match(await emit('out.js'), { status: 1, stderr: /more than one file/ });
  t.notOk(fs.existsSync(path.join(cwd, 'out.js')));
  t.match(await emit('b.js'), { status: 2, stderr: /will not write over b.js/ });
  for (const time of ['first', 'again'])
    t.match(await emit('out.js', 'b.js'), { status: 0, stderr: /checked that/ }, time);
});
