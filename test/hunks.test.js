import t from 'tap';
import { clustersOf } from '../dist/regression/clusters.js';
import { filesWithout, hunksOf, merged } from '../dist/regression/hunks.js';
import { minimise } from '../dist/regression/minimise.js';
import { randomSource } from './support/programs.js';

const changeOf = (before, after, name = 'a.js') => ({
  name,
  before: { file: `/${name}`, text: before },
  after: { file: `/${name}`, text: after },
});

t.test('undoing all hunks gives the old bytes, whatever the lines and their breaks', async (t) => {
  const random = randomSource(1);
  const pick = (list) => list[random(list.length)];
  const line = () =>
    pick(['a', ' a', 'b', '', '// c', '}', '\xe9', '\xef\xbb\xbfa']) + pick(['\n', '\n', '\r\n', '\r']);
  const text = () => Array.from({ length: random(9) }, line).join('') + pick(['', 'a', 'end']);
  const wrong = Array.from({ length: 2000 }, () => [text(), text()]).filter(([before, after]) => {
    const undone = filesWithout(hunksOf(changeOf(before, after))).get('/a.js');
    return (undone?.text ?? after) !== before;
  });
  t.same(wrong, []);
});

t.test('white space and comments are kept apart from code, and neighbours can be undone one by one', async (t) => {
  const hunks = hunksOf(changeOf('a();\nb();\nc();\nd();\n', '// why\n  a();\nB();\nC();\nd();\n'));
  t.same(
    hunks.map(({ kind, start }) => `${kind} ${start}`),
    ['layout 0', 'layout 1', 'lines 2', 'lines 3'],
  );
  t.equal(filesWithout([hunks[3]]).get('/a.js').text, '// why\n  a();\nB();\nc();\nd();\n');
  t.match(merged(hunks.slice(2)), [{ removed: ['b();\n', 'c();\n'], added: ['B();\n', 'C();\n'] }]);
});

t.test('hunks that share a new name, or a pair of brackets, are one cluster', async (t) => {
  const hunks = [
    changeOf(
      'old = 1;\nx;\nx = 1;\nx;\nuse(old);\nx;\nrun();\nx;\n',
      'new1 = 1;\nx;\nx = 2;\nx;\nuse(new1);\nx;\nif (x) {\nrun();\n}\nx;\n',
    ),
    changeOf('lib.old;\n', 'lib.new1;\n', 'b.js'),
  ].flatMap(hunksOf);
  t.same(
    clustersOf(hunks).map((cluster) => cluster.map(({ change, start }) => `${change.name}:${start + 1}`)),
    [['a.js:1', 'a.js:5', 'b.js:1'], ['a.js:3'], ['a.js:7', 'a.js:9']],
  );
});

t.test('delta debugging finds just the items that are needed, and one of many in few tries', async (t) => {
  const random = randomSource(2);
  const [found, wanted] = [[], []];
  for (let round = 0; round < 200; round++) {
    const items = [...Array(1 + random(40)).keys()];
    const needed = [...new Set(Array.from({ length: 1 + random(4) }, () => random(items.length)))].sort(
      (a, b) => a - b,
    );
    found.push(await minimise(items, async (some) => needed.every((item) => some.includes(item))));
    wanted.push(needed);
  }
  t.same(found, wanted);
  let tries = 0;
  t.same(await minimise([...Array(1024).keys()], async (some) => ++tries && some.includes(1023)), [1023]);
  t.equal(tries, 20);
});
