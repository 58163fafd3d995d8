// Checks slices of real libraries by perturbation. Usage: node bench/perturb.js [NAME-PATTERN]
//
// One literal that ran is changed at a time. If every decision of the run stays the same and the result does not, the
// result depends on that literal by data, and its line must be in the slice.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { slice } from '../dist/index.js';
import { parentOf, walk } from '../dist/instrument/ast.js';
import { applied, Insertions } from '../dist/instrument/coverage/insertions.js';
import { parse } from '../dist/instrument/parse.js';
import { folder, libraries } from './subjects.js';
import { table } from './support.js';

const SECONDS = 20;
/** A changed run may take this many times the decisions of the first. */
const PATIENCE = 2;

process.env.SMALL = '1';
const literals = [];
const wrappers = new Map();

function isValue(node, parent) {
  const isName = (parent.key === node && !parent.computed) || parent.directive || parent.callee?.name === 'require';
  return node.type === 'Literal' && /^(number|string|boolean)$/.test(typeof node.value) && !isName;
}

/** Independent of the tracer: it shares only the parser. */
function wrapperOf(file) {
  if (wrappers.has(file)) return wrappers.get(file);
  const text = fs.readFileSync(file, 'utf8').replace(/^#!/, '//');
  const { program, lines } = parse(file, text);
  const output = new Insertions(text);
  const wrap = (node, before) => (output.open(node.start, ` ${before}(`), output.close(node.end, '))'));
  walk(program, (node, parent) => {
    if (parent === null) return;
    if (
      parent.test === node ||
      parent.discriminant === node ||
      (parent.type === 'LogicalExpression' && parent.left === node)
    )
      wrap(node, parent.type.startsWith('Switch') ? '$decided(1,' : '$decided(0,');
    if (isValue(node, parentOf(node)))
      wrap(node, `$literal(${literals.push(`${path.relative(folder, file)}:${lines.lineOf(node.start)}`) - 1},`);
  });
  const names = ['exports', 'require', 'module', '__filename', '__dirname', '$literal', '$decided'];
  return wrappers.set(file, compileFunction(applied(text, lines, output.all).code, names)).get(file);
}

function run(entry, changed, mostDecisions) {
  const seen = { ran: new Set(), decisions: 0, hash: 0 };
  const literal = (id, value) => {
    if (changed === undefined) seen.ran.add(id);
    return id !== changed ? value : typeof value === 'boolean' ? !value : value + 1;
  };
  const decided = (isCompared, value) => {
    if (++seen.decisions > mostDecisions) throw new Error('It has gone another way');
    const text = isCompared && Object(value) !== value ? String(value) : value ? 't' : value == null ? 'n' : 'f';
    for (let i = 0; i < text.length; i++) seen.hash = (Math.imul(seen.hash, 31) + text.charCodeAt(i)) | 0;
    return value;
  };
  const modules = new Map();
  function load(file) {
    if (modules.has(file)) return modules.get(file).exports;
    const plain = createRequire(file);
    const require = (name) => (path.isAbsolute(plain.resolve(name)) ? load(plain.resolve(name)) : plain(name));
    const module = { exports: {}, require: plain };
    modules.set(file, module);
    wrapperOf(file).call(
      module.exports,
      module.exports,
      Object.assign(require, plain),
      module,
      file,
      path.dirname(file),
      literal,
      decided,
    );
    return module.exports;
  }
  try {
    return Object.assign(seen, { result: load(path.join(folder, entry)) });
  } catch {
    return undefined;
  }
}

/** The same order in every run. */
const shuffled = (ids) => ids.toSorted((a, b) => Math.imul(a, 0x9e3779b1) - Math.imul(b, 0x9e3779b1));

async function check({ file, include, at }) {
  const { lines, executedLines, approximate } = await slice({
    cwd: folder,
    program: file,
    include,
    at,
    strict: true,
    output: 'ignore',
  });
  const held = new Set(lines.map((each) => `${each.file}:${each.line}`));
  const original = run(file, undefined, Infinity);
  const tally = (isInside, seconds) => {
    const counts = { tried: 0, same: 0, matter: [] };
    const end = performance.now() + 1000 * seconds;
    const ids = shuffled([...original.ran].filter((id) => held.has(literals[id]) === isInside));
    for (const id of ids) {
      if (performance.now() > end) break;
      const changed = run(file, id, PATIENCE * original.decisions);
      counts.tried++;
      if (changed?.decisions !== original.decisions || changed.hash !== original.hash) continue;
      counts.same++;
      if (changed.result !== original.result) counts.matter.push(literals[id]);
    }
    return { ...counts, all: ids.length };
  };
  const [outside, inside] = [tally(false, SECONDS), tally(true, SECONDS / 4)];
  for (const place of outside.matter) console.log(`${place} changes the result, and is NOT in the slice`);
  if (outside.matter.length > 0) process.exitCode = 1;
  return {
    lines: `${lines.length} of ${executedLines}`,
    approximated: approximate.map(({ name }) => name).join(' '),
    'outside: tried': `${outside.tried} of ${outside.all}`,
    'same decisions': outside.same,
    'changed result': outside.matter.length,
    'inside: changed result': `${inside.matter.length} of ${inside.same}`,
  };
}

const rows = [];
for (const subject of libraries())
  if (new RegExp(process.argv[2] ?? '').test(subject.name)) rows.push([subject.name, await check(subject)]);
table(rows);
