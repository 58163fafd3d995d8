// The project's own lint rules, under its real configuration. A line that a rule must reject ends in `//!`.
import fs from 'node:fs';
import path from 'node:path';
import { ESLint } from 'eslint';
import t from 'tap';
import config from '../eslint.config.js';

const ROOT = path.resolve(import.meta.dirname, '..');
// Otherwise, under CI, types would come from the file on disk and not from the text that stands in for it.
process.env.TSESTREE_SINGLE_RUN = 'false';

async function check(t, rule, filePath, text, cwd = ROOT) {
  const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig: config });
  const [{ messages }] = await eslint.lintText(text, { filePath });
  const lines = text.split('\n');
  const found = messages.filter(({ ruleId, fatal }) => fatal || ruleId === `whyslice/${rule}`);
  const rejected = lines.filter((_, i) => found.some(({ line }) => line === i + 1));
  const marked = lines.filter((line) => line.endsWith('//!'));
  t.strictSame(rejected, marked, filePath);
  return found;
}

const IMPORTS = {
  'slicer/a.ts': `
    import { a } from '../trace/format.ts';
    import { b } from './b.ts';
    import { c } from 'cli/a-package';
    import fs from 'node:fs';
    import { d } from '../runners/record.ts'; //!
    import type { E } from '../runners/record.ts'; //!
    import '../index.ts'; //!
    export * from '../viz/frame.ts'; //!
    export { f } from '../cli/main.ts'; //!
    type G = typeof import('../runners/record.ts'); //!
    await import('../commands/slice.ts'); //!
    require('../runners/record.js'); //!
    import { spawn } from 'node:child_process'; //!
    await import('worker_threads'); //!
    import type { Host } from '../analysis/host.ts';
    import { Elision, type Pause } from '../analysis/host.ts';
    import { host } from '../analysis/host.ts'; //!
    import * as all from '../analysis/host.ts'; //!`,
  'trace/deep/a.ts': `
    import { a } from '../../support/maps.ts';
    import type { Host } from '../../analysis/host.ts'; //!`,
  'analysis/calls/callee.ts': `
    import { presenceOf } from '../../trace/format.ts';
    import { LENT } from '../../trace/counters.ts';
    import { insertions } from '../../trace/counters.ts'; //!
    import { groupBy } from '../../support/maps.ts'; //!
    import type { Generated } from '../hooks/format.ts';
    import { on } from '../hooks/hooks.ts'; //!`,
  'runners/child/client.ts': `
    import { spawn } from 'node:child_process';
    import { apply } from '../../analysis/intrinsics.ts';
    import { sandbox } from '../../analysis/jalangi/sandbox.ts'; //!
    import { Consumer } from '../queue/consumer.ts'; //!`,
  'commands/evaluate.ts': `await import('../evaluation/evaluate.ts');`,
  'commands/slice.ts': `await import('../evaluation/evaluate.ts'); //!`,
  'cli/a.ts': `
    import { slice } from '../commands/slice.ts';
    import { KINDS, type SliceData } from '../slicer/result.ts';
    import { resolve } from '../slicer/criteria/resolve.ts'; //!`,
};

const RUNTIME = `
  import fs, { existsSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  import { iteratorKey, SafeMap, sliceText, uncurry } from '../intrinsics.ts';

  const { max } = Math;
  const { readSync } = fs;
  const upper = ['a'].map((name) => name.toUpperCase());
  class Own { get size(): number { return 0; } slice(): void {} }
  class Implicit extends Own {} //!
  class Fields {
    static early = new Map();
    late = new Map(); //!
  }

  export async function* probe(text: string, list: number[], bytes: Uint8Array, map: Map<1, 1>, safe: SafeMap<1, 1>, loose: any) {
    sliceText(text, max(text.length, list.length, list[0], bytes[0], Infinity));
    safe.set(1, 1).size + new Own().size;
    new Own().slice();
    readSync(0, bytes) && isMainThread;
    loose instanceof Own && \`\${text}\`;
    const { 0: first } = { ...list };
    type Fine = typeof Symbol.iterator | Map<1, 1>;
    fs.openSync === loose;
    text.split(' '); //!
    text['trim'](); //!
    list?.push(1); //!
    const { trim } = text; //!
    /a/.test(text); //!
    sliceText.call(undefined, text); //!
    new Own().hasOwnProperty('a'); //!
    list[iteratorKey](); //!
    loose.slice(); //!
    bytes.length; //!
    map.size; //!
    safe.keys().next(); //!
    fs.openSync('a', 'r'); //!
    existsSync('a'); //!
    String(1); //!
    process; //!
    for (const item of list); //!
    for (const key in list); //!
    const [head] = list; //!
    max(...list); //!
    [...list]; //!
    yield* list; //!
    await text; //!
    loose instanceof Captured; //!
    \`\${list}\`; //!
    uncurry(loose); //!
    install(); //!
    both();
  }
  const Captured = RangeError;

  /** @startup */
  export function install(): unknown {
    for (const name of Object.keys(fs)) early(name);
    both();
    return [escapes, () => 'a'.trim()]; //!
  }
  function early(name: string): void {
    if (name.length > 0) early(name.slice(1));
  }
  const both = (): string => 'a'.trim(); //!
  const escapes = (): string => 'a'.trim(); //!`;

t.test('imports keep to the layers', async (t) => {
  for (const [file, text] of Object.entries(IMPORTS)) await check(t, 'layers', file, text);
});

t.test('no file leads back to itself', async (t) => {
  const files = {
    'slicer/a.ts': `
      import { b } from './b.ts'; //!
      import { leaf } from './leaf.ts';
      import type { C } from './c.ts'; //!
      await import('./d.ts'); //!`,
    'slicer/b.ts': `import { leaf } from './leaf.ts'; export * from './c.ts'; //!`,
    'slicer/c.ts': `type A = typeof import('./a.ts'); //!`,
    'slicer/d.ts': `await import('./a.ts'); //!`,
    'slicer/leaf.ts': `// import './a.ts';`,
    'slicer/outside.ts': `import './a.ts';`,
    'instrument/trace/calls.ts': `
      import './members.ts';
      import '../parse.ts'; //!`,
    'instrument/trace/members.ts': `import './calls.ts';`,
    'instrument/parse.ts': `import './trace/members.ts'; //!`,
  };
  const cwd = t.testdir();
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
    fs.writeFileSync(path.join(cwd, file), text);
  }
  for (const [file, text] of Object.entries(files)) await check(t, 'no-cycles', file, text, cwd);
  const [{ message }] = await check(t, 'no-cycles', 'slicer/d.ts', files['slicer/d.ts'], cwd);
  t.match(message, 'slicer/d.ts -> slicer/a.ts -> slicer/d.ts');
});

t.test('code that runs inside the program uses nothing that can be replaced', async (t) => {
  await check(t, 'no-replaceable', 'analysis/calls/callee.ts', RUNTIME);
  await check(t, 'no-replaceable', 'runners/child/client.ts', `export const f = (text: string) => text.trim(); //!`);
  await check(t, 'no-replaceable', 'slicer/a.ts', `export const f = (text: string) => text.trim();`);
});
