// Runs each command in a `console` block of the README and the lessons, and each example of the library.
// UPDATE=1 rewrites what they show.
import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { CLI, node, project, ROOT } from './support/project.js';
import { SLOW } from './support/thorough.js';

const BLOCK = /^```console\n([^]*?)^```$/gm;
const PICTURE = /\]\(([^)]+\.svg)\)/g;
const lessons = fs.readdirSync(path.join(ROOT, 'docs/lessons')).filter((name) => /^\d.*\.md$/.test(name));
const PAGES = [['README.md', '.'], ...lessons.map((name) => [`docs/lessons/${name}`, 'examples/lessons'])];

/** Standard output alone, unless the command says `2>&1`. Lines are trimmed, as Prettier trims those of the page. */
function outputOf(command, cwd) {
  const script = `whyslice() { "$NODE" "$CLI" "$@"; }; ${command}`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  return new Promise((resolve) =>
    exec(script, { cwd, env }, (_, stdout) => resolve(stdout.replace(/[ \t]+$/gm, ''))).stdin.end(),
  );
}

function check(t, file, text) {
  if (process.env.UPDATE) fs.writeFileSync(file, text);
  t.equal(fs.readFileSync(file, 'utf8'), text, path.basename(file));
}

t.jobs = 2;
t.equal(lessons.length, 7);

for (const [name, folder] of PAGES) {
  t.test(name, process.env.UPDATE || !/lessons\/[2-5]/.test(name) ? {} : SLOW, async (t) => {
    const root = project({ 'package.json': '{ "type": "module" }' });
    fs.cpSync(path.join(ROOT, 'examples'), path.join(root, 'examples'), { recursive: true });
    const [file, cwd] = [path.join(ROOT, name), path.join(root, folder)];
    const text = fs.readFileSync(file, 'utf8');
    const blocks = [];
    for (const [, body] of text.matchAll(BLOCK)) {
      let [shown, at] = ['', cwd];
      for (const [, command] of body.matchAll(/^\$ (.*)$/gm)) {
        const [, inner] = /^cd (.*)$/.exec(command) ?? [];
        if (inner !== undefined) at = path.join(at, inner);
        shown += `$ ${command}\n${inner === undefined ? await outputOf(command, at) : ''}`;
      }
      blocks.push(`\`\`\`console\n${shown}\`\`\``);
    }
    t.ok(blocks.length > 0);
    check(
      t,
      file,
      text.replace(BLOCK, () => blocks.shift()),
    );
    for (const [, picture] of text.matchAll(PICTURE))
      check(t, path.join(file, '..', picture), fs.readFileSync(path.join(cwd, path.basename(picture)), 'utf8'));
  });
}

t.test('docs/library.md', async (t) => {
  const root = project({ 'package.json': '{ "type": "module" }', 'node_modules/.keep': '' });
  fs.cpSync(path.join(ROOT, 'examples'), path.join(root, 'examples'), { recursive: true });
  fs.symlinkSync(ROOT, path.join(root, 'node_modules/whyslice'));
  const file = path.join(ROOT, 'docs/library.md');
  const text = fs.readFileSync(file, 'utf8');
  const outputs = [];
  for (const [, code] of text.matchAll(/^```js\n([^]*?)^```$/gm)) {
    fs.writeFileSync(path.join(root, 'example.js'), code);
    const { status, stdout, stderr } = await node(root, 'example.js');
    t.same([status, stderr], [0, '']);
    outputs.push(stdout);
  }
  t.ok(outputs.length > 0);
  check(
    t,
    file,
    text.replace(/(?<=^```text\n)[^]*?(?=^```$)/gm, () => outputs.shift()),
  );
});
