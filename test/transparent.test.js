import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { openTrace } from '../dist/trace/file.js';
import { casesIn } from './support/cases.js';
import { node, project, ROOT, whyslice } from './support/project.js';
import { byTurns, isThorough, SLOW } from './support/thorough.js';

const EVERY_HOOK = path.join(ROOT, 'bench/analyses/empty.cjs');
const behaviour = ({ stdout, status }) => ({ stdout, status });

/** A trace has other code while values are kept, which a saved one does for longer. */
const TRACED = [[], ['--out', 'run.trace']];
const LIGHT = [
  ['--mode', 'mutate'],
  ['--analysis', EVERY_HOOK],
  ['--mode', 'coverage'],
  ['--mode', 'switch'],
];

for (const [turn, { name, folder, entry, files, stage }] of casesIn('transparent').entries()) {
  t.test(name, turn % 3 === 0 ? {} : SLOW, async (t) => {
    const cwd = stage();
    const expected = entry.endsWith('.ts')
      ? { stdout: fs.readFileSync(path.join(folder, entry.replace(/ts$/, 'out')), 'utf8'), status: 0 }
      : behaviour(await node(cwd, entry));
    // The usual suite has time for every third case. Three shares no factor with the four modes, so each gets its turn.
    const ways = [...byTurns(TRACED, turn >> 2), ...byTurns(LIGHT, turn)];
    const results = await Promise.all(ways.map((flags) => whyslice(cwd, 'run', entry, '--strict', ...flags)));
    ways.forEach((flags, i) => t.strictSame(behaviour(results[i]), expected, `run ${flags.join(' ')}`));
    if (ways.includes(TRACED[1]))
      t.doesNotThrow(() => openTrace(path.join(cwd, 'run.trace'), 'run.trace'), 'its trace is sound');
  });

  if (entry.endsWith('.ts') || (!isThorough && turn % 6 !== 0)) continue;
  t.test(`${name}, as a package`, async (t) => {
    const inPackage = Object.entries(files).map(([file, text]) => [`node_modules/case/${file}`, text]);
    const main = entry.endsWith('.cjs') ? 'main.cjs' : 'main.mjs';
    const loading = entry.endsWith('.cjs') ? `require('case/${entry}');` : `import 'case/${entry}';`;
    const cwd = project({ ...Object.fromEntries(inPackage), [main]: loading });
    const [plain, traced] = await Promise.all([node(cwd, main), whyslice(cwd, 'run', main, '--out', 'run.trace')]);
    t.strictSame(behaviour(traced), behaviour(plain));
    t.doesNotThrow(() => openTrace(path.join(cwd, 'run.trace'), 'run.trace'), 'its trace is sound');
  });
}
