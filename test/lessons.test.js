// What a live page offers: the lessons, a teacher's folder, and the answers that need the parser.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { programsOf } from '../dist/cli/explore/programs.js';
import { inquire } from '../dist/commands/inquire.js';
import { substitute } from '../dist/commands/lessons/sed.js';
import { project, shell } from './support/project.js';

const SUM = 'const a = 1;\nconst b = 2;\n\nconsole.log(a + b);\n';
const offered = (files) => programsOf(undefined, '', project(files));
const lessonOf = (markdown, more) => offered({ 'sum.js': SUM, 'sum.md': markdown, ...more })[0].lesson;
const session = (...lines) => ['```console', ...lines, '```', ''].join('\n');

function problemOf(work) {
  try {
    work();
  } catch (error) {
    return error.problem ?? error;
  }
}

t.test('each command of the seven lessons is a button, or is needless in the page', async (t) => {
  const programs = programsOf(undefined);
  t.equal(programs.filter(({ lesson }) => lesson).length, 7);
  t.match(programs[4], { name: 'ticket.js', others: [{ name: 'ticket.test.js' }], lesson: { next: { name: /^6-/ } } });
  t.equal(programs[5].expected, 'Ada\npass\n');
  for (const { title, lesson } of programs.slice(0, 7))
    t.notMatch(lesson.html, /<pre|<img|&lt;!--|whyslice (slice|why|locate)|\s--\w/, title);
});

t.test("a teacher's folder", async (t) => {
  const programs = offered({
    '10-last.ts': 'let n: number = 1;',
    '2-loop.js': '\ufeffconsole.log(1);\r\n',
    '2-loop.out': '1\r\n',
    '2-loop.md':
      '\ufeff# Loops\r\n\r\nSee [the cart](3-cart.md), [a page](../other.md) and [the web](https://example.org).\r\n',
    '3-cart/a.js': '',
    '3-cart/main.js': '',
    '3-cart/.env.js': 'hidden',
    '3-cart/node_modules/dep/index.js': 'hidden',
    '3-cart.md': 'No heading.',
    '4-pair.js': '',
    '4-pair.test.js': '',
    '.git/hook.js': 'hidden',
    'node_modules/dep/index.js': 'hidden',
    'pictures/notes.txt': 'hidden',
    'README.md': 'hidden',
  });
  t.same(
    programs.map(({ title, name, others = [] }) => [title, name, ...others.map((each) => each.name)]),
    [
      ['Loops', '2-loop.js'],
      ['3-cart', 'main.js', 'a.js'],
      ['4-pair', '4-pair.js', '4-pair.test.js'],
      ['10-last', '10-last.ts'],
      ['New program', 'new-program.js'],
    ],
  );
  t.same([programs[0].text, programs[0].expected], ['console.log(1);\n', '1\n']);
  t.match(
    programs[0].lesson.html,
    /data-program="main.js">the cart<\/button>, a page and <a href="https:\/\/example.org"/,
  );
  t.notMatch(JSON.stringify(programs), /hidden/);
});

t.test('what cannot be offered is refused, with its place', async (t) => {
  for (const [files, message] of [
    [{ 'notes.txt': '' }, /holds no program/],
    [{ 'a.js': '', 'b.md': '' }, /b\.md belongs to no program/],
    [{ 'a.js': '', 'b.out': '' }, /b\.out belongs to no program/],
    [{ 'a.js': '', 'a.ts': '' }, /not clear which of/],
    [{ 'a/x.js': '', 'a/y.js': '' }, /not clear which of/],
    [{ 'a.js': '', 'a/x.js': '' }, /have the same name/],
    [{ 'a/main.js': '', 'b/main.js': '' }, /Two programs start from a file named main\.js/],
    [{ 'a/main.js': '', 'a/lib/x.js': '' }, /lib is a folder inside a program/],
    [{ 'a.js': ' '.repeat(1 << 20) }, /too large/],
  ])
    t.match(
      problemOf(() => offered(files)),
      { message, help: /\.$/ },
      String(message),
    );
  t.match(
    problemOf(() => programsOf(undefined, '', path.join(project({}), 'none'))),
    { code: 'missing-file' },
  );

  for (const [command, code] of [
    ['whyslice slice sum.js --at sum.js:3', 'no-code'],
    ['whyslice slice sum.js --at sum.js:40', 'no-such-line'],
    ['whyslice slice sum.js --why-not sum.js:40', 'no-such-line'],
    ['whyslice slice other.js --at other.js:1', 'missing-file'],
    ['whyslice slice sum.js --at sum.js:4 --kind ful', 'usage'],
    ['whyslice locate --technique ochai -- node --test', 'usage'],
    ['whyslice graph sum.js --function add', 'no-such-function'],
    ['sed "s/c = 1/c = 2/" sum.js > copy.js', 'usage'],
  ]) {
    const problem = problemOf(() => lessonOf(`# Sums\n\n${session(`$ ${command}`)}`));
    t.match(problem, { code, place: { file: /sum\.md$/, line: 4, text: command } }, command);
  }
});

t.test('commands become steps', async (t) => {
  const { html, steps } = lessonOf(
    session(
      ...['$ cat -n sum.js', '1 quoted', '$ sed "s/a = 1/a = 100/" sum.js > big.js'],
      ...["$ whyslice slice big.js --at 'big.js:4:b' --kind data", 'quoted', '$ whyslice slice sum.js --at sum.js:1'],
      ...['$ whyslice values sum.js --at sum.js:1', 'a <b> 1', '$ whyslice slice sum.js --at sum.js:1 --where a'],
    ),
  );
  const big = SUM.replace('1', '100');
  t.same(
    steps.map(({ files }) => files),
    [big, big, SUM].map((text) => [{ name: 'sum.js', text }]),
  );
  t.match(steps[1].goal, {
    kind: 'data',
    starts: [{ file: 'sum.js', span: [big.lastIndexOf('b'), big.lastIndexOf('b') + 1] }],
  });
  t.notMatch(html, /quoted/);
  t.match(html, /<pre[^>]*><code>\$ whyslice values .*\na &#60;b&#62; 1<.*--where a</, 'the others stay as text');
});

t.test('an edit is the one that sed makes', async (t) => {
  const text = 'f(a + 1, a);\nconst b = p.n || [a];\n';
  const cwd = project({ 'a.js': text });
  for (const script of [
    ...['s/f(a + 1/g(a/', 's/a/$x/g', '2s/a/&&/; s/;$//', 's|p.n|q/n|', 's/\\(a\\) + \\([0-9]\\)/\\2 - \\1/'],
    ...['s/ || /\\&\\&/', 's/\\[a]/[(a)]/', 's/^/  /'],
  ])
    t.equal(substitute(script, text), (await shell(cwd, `sed '${script}' a.js`)).stdout, script);
  for (const script of ['2d', 's/a/b/; 2d', 's/\\(/b/']) t.equal(substitute(script, text), undefined, script);
});

t.test("a lesson's Markdown runs no script and loads nothing", async (t) => {
  const { html } = lessonOf(
    [
      '<script>alert(1)</script>',
      '<img src="https://example.org/a.png" onerror="alert(1)"> <details ontoggle="alert(1)">',
      '<kbd><img/src=x onerror=alert(1)></kbd> <iframe src="https://example.org"></iframe>',
      '<style>@import "https://example.org";</style>',
      '[a](javascript:alert(1)) <javascript:alert(1)> [b](https://example.org/"onclick="alert(1))',
      '![a "picture"](pictures/a%20b.svg)',
      '<!-- page: **Shown** <svg onload=alert(1)> -->',
      '<!-- a remark -->',
      '```"><script>\nalert(1)\n```',
    ].join('\n\n'),
    { 'pictures/a b.svg': '<svg/>' },
  );
  const tags = html.match(/<[^/][^>]*>/g).filter((tag) => !/^<(p|kbd|strong|code|pre tabindex="0")>$/.test(tag));
  t.same(tags, [
    '<a href="https://example.org/&#34;onclick=&#34;alert(1)" target="_blank" rel="noreferrer">',
    `<img src="data:image/svg+xml;base64,${btoa('<svg/>')}" alt="a &#34;picture&#34;">`,
  ]);
  t.match(html, '<strong>Shown</strong>');
  t.notMatch(html, 'a remark');

  const outside = path.join(project({ 'a.png': '' }), 'a.png');
  for (const href of ['https://example.org/a.png', '//example.org/a.png', 'none.png', '.a.png', 'sum.js', outside])
    t.match(
      problemOf(() => lessonOf(`![](${href})`, { '.a.png': '' })),
      { message: href, place: { line: 1 } },
      href,
    );
  const folder = project({ 'sum.js': SUM, 'sum.md': '![](link.png)' });
  fs.symlinkSync(outside, path.join(folder, 'link.png'));
  t.match(
    problemOf(() => programsOf(undefined, '', folder)),
    { message: /no image of the lessons' folder/ },
  );
});

t.test('questions about a text', async (t) => {
  const source = { name: 'sum.ts', text: SUM };
  const linesOf = (more) => inquire({ kind: 'static', ...source, line: 4, ...more }).data.lines.map(({ line }) => line);
  const b = [SUM.lastIndexOf('b'), SUM.lastIndexOf('b') + 1];
  t.same(
    [linesOf(), linesOf({ span: b })],
    [
      [1, 2, 4],
      [2, 4],
    ],
  );
  t.equal(inquire({ kind: 'graphs', ...source, line: 1 }).data.nodes.length, 5);
  t.same(inquire({ kind: 'pruned', ...source, wanted: [[6, 7]], ran: [], sites: [[6, 7], b] }), {
    text: 'const a = 1;\n',
    lines: [1, 3],
    held: [true, false],
  });

  for (const bad of [
    ...[null, 'static', { kind: 'static' }, { ...source, kind: 'other' }, { ...source, kind: 'graphs', line: 0 }],
    ...[{ line: '4' }, { line: 4, span: [2, 1] }, { line: 4, span: [0, 1e6] }].map((more) => ({
      ...source,
      kind: 'static',
      ...more,
    })),
    { ...source, kind: 'pruned', wanted: [], ran: [], sites: [null] },
  ])
    t.match(
      problemOf(() => inquire(bad)),
      { code: 'refused' },
      JSON.stringify(bad),
    );
  t.match(
    problemOf(() => linesOf({ line: 3 })),
    { code: 'no-code' },
  );
  t.match(
    problemOf(() => linesOf({ text: 'let = ;' })),
    { code: 'syntax-error' },
  );
});
