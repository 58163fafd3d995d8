// Runs each command in a `console` block of the README and the lessons, each example of the library,
// and the example of the architecture.
// UPDATE=1 rewrites what they show.
import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import prettier from 'prettier';
import t from 'tap';
import { instrument } from '../dist/instrument/instrument.js';
import { finish } from '../dist/instrument/output.js';
import { parse } from '../dist/instrument/parse.js';
import { openRecording } from '../dist/runners/recordings.js';
import { closuresOf } from '../dist/slicer/closure/sweep.js';
import { ask } from '../dist/slicer/question.js';
import { ARITY_BITS, FIRST_SITE } from '../dist/trace/format.js';
import { preview } from '../dist/trace/preview.js';
import { CLI, node, project, ROOT, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const BLOCK = /^```console\n([^]*?)^```$/gm;
const PICTURE = /\]\(([^)]+\.svg)\)/g;
const lessons = fs.readdirSync(path.join(ROOT, 'docs/lessons')).filter((name) => /^\d.*\.md$/.test(name));
const PAGES = [['README.md', '.'], ...lessons.map((name) => [`docs/lessons/${name}`, 'examples/lessons'])];

/** `why` needs a cache for the last recording, and the tests otherwise have none. */
const cache = path.join(project({}), 'cache');

/** Standard output alone, unless the command says `2>&1`. Lines are trimmed, as Prettier trims those of the page. */
function outputOf(command, cwd) {
  const script = `whyslice() { "$NODE" "$CLI" "$@"; }; ${command}`;
  const env = { ...process.env, NODE: process.execPath, CLI, WHYSLICE_CACHE: cache };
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
  t.test(name, process.env.UPDATE || !/lessons\/[2-7]/.test(name) ? {} : SLOW, async (t) => {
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

/** What the architecture calls the generated locals of its example. */
const LOCALS = {
  ...{ s0: 'priceOrigin', s1: 'memberOrigin', s2: 'dueOrigin', s3: 'noteOrigin' },
  ...{ '1entry': 'entry', '1c0': 'atEnd', '1c1': 'call', '1c2': 'branch', '1v1': 'value', '1d1': 'origin' },
};

async function instrumentedFee(source, page) {
  const parsed = parse('fee.js', source);
  const { code } = finish(instrument(parsed, [], { id: 'fee.js', resolve() {} }), parsed.lines, FIRST_SITE);
  const readable = code
    .slice(code.indexOf('function fee'), code.indexOf('const total'))
    .replace(/var [^;]*;/, '')
    .replace(/(?<=\$\$w_\w+\()\d+/g, (header) => `site${header >> ARITY_BITS}`)
    .replace(/\$\$w(?:_(\w+)|(\w+))/g, (name, probe, local) => probe ?? LOCALS[local] ?? name)
    .replaceAll('\n', '');
  return prettier.format(readable, { ...(await prettier.resolveConfig(page)), parser: 'babel' });
}

function columns(rows) {
  const widthOf = (column) => Math.max(...rows.map((row) => String(row[column]).length));
  const lines = rows.map((row) => row.map((cell, column) => String(cell).padEnd(widthOf(column))).join('   '));
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

function stepsOf({ trace, streams: [stream] }) {
  const rows = [['id', 'site', 'line', 'kind', 'code', 'control', 'inputs', 'value']];
  stream.forEachStep((step, id) => {
    const { file, site } = trace.sites[id];
    const value = stream.values.valueOf(step);
    const where = [id, site.lines[0], site.kind, file.quote(site.span)];
    rows.push([
      step,
      ...where,
      stream.controlOf(step),
      stream.inputsOf(step).join(', '),
      value ? preview(stream.values, value) : '',
    ]);
  });
  return columns(rows);
}

function sweepOf(recording) {
  const starts = [{ kind: 'line', file: 'fee.js', line: 7, expression: 'total' }];
  const { findings, data } = ask(recording, { kind: 'plain', starts }).slicing;
  const [closure] = closuresOf(recording, 'full', findings);
  const rows = [];
  closure.forEachStep((step) => {
    const { file, site } = recording.trace.sites[closure.stream.siteOf(step)];
    const marked = [];
    closure.forEachDependence(step, (cause) => marked.push(cause));
    rows.unshift([`at ${step}`, file.quote(site.span), `marks ${marked.join(' and ') || 'nothing'}`]);
  });
  return `${columns(rows)}\nThe marked steps are on lines ${data.lines.map(({ line }) => line).join(', ')}.\n`;
}

t.test('docs/architecture.md', async (t) => {
  const file = path.join(ROOT, 'docs/architecture.md');
  const text = fs.readFileSync(file, 'utf8');
  const bodies = /(?<=^```(?:js|text)\n)[^]*?(?=^```$)/gm;
  const [source] = text.match(bodies);
  const cwd = project({ 'fee.js': source });
  t.match(await whyslice(cwd, 'run', 'fee.js', '--out', 'fee.trace'), { status: 0 });
  const recording = openRecording(cwd, 'fee.trace');
  const blocks = [source, await instrumentedFee(source, file), stepsOf(recording), sweepOf(recording)];
  check(
    t,
    file,
    text.replace(bodies, () => blocks.shift()),
  );
  t.same(blocks, [], 'the page shows them all');
});
