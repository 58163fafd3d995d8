// An error from an operator or a bare name is blamed on its own line, with its operands.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { record } from '../dist/index.js';
import { linesOf, project, ROOT } from './support/project.js';

const text = fs.readFileSync(path.join(ROOT, 'test/cases/operator-errors.cjs'), 'utf8');
const recording = await record({ cwd: project({ 'a.test.js': text }), program: 'a.test.js', output: 'ignore' });

for (const { 0: code, 1: name, index } of text.matchAll(/^test\('(.+?)'[^]+?^\}\);/gm)) {
  t.test(name, async (t) => {
    const first = text.slice(0, index).split('\n').length;
    const marked = (mark) => code.split('\n').flatMap((line, i) => (line.endsWith(`//${mark}`) ? first + i : []));
    const result = await recording.slice({ test: name });
    const held = (mark) => marked(mark).filter((line) => linesOf(result).includes(line));
    t.match(result.criteria, [{ line: marked('!')[0] }]);
    t.same(held('+'), marked('+'));
    t.same(held('-'), []);
    // A built-in fails in a call, and a story leaves out the calls that a test file makes.
    if (name !== 'a built-in') t.match(result.story[0], { line: marked('!')[0] }, 'the story opens with the line');
    t.match(await result.render('dot'), `a.test.js:${marked('!')[0]}`, 'and the graph has it');
  });
}
