import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { openTrace } from '../dist/analysis/trace/file.js';
import { casesIn } from './support/cases.js';
import { node, ROOT, whyslice } from './support/project.js';

const EVERY_HOOK = path.join(ROOT, 'bench/analyses/empty.cjs');
const behaviour = ({ stdout, status }) => ({ stdout, status });

for (const { name, folder, entry, stage } of casesIn('transparent')) {
  t.test(name, async (t) => {
    const cwd = stage();
    const expected = entry.endsWith('.ts')
      ? { stdout: fs.readFileSync(path.join(folder, entry.replace(/ts$/, 'out')), 'utf8'), status: 0 }
      : behaviour(await node(cwd, entry));
    const [lean, saving, counting, switching, mutating, hooked] = await Promise.all([
      whyslice(cwd, 'run', entry, '--strict'),
      whyslice(cwd, 'run', entry, '--strict', '--out', 'run.trace'),
      whyslice(cwd, 'run', entry, '--strict', '--mode', 'coverage'),
      whyslice(cwd, 'run', entry, '--strict', '--mode', 'switch'),
      whyslice(cwd, 'run', entry, '--strict', '--mode', 'mutate'),
      whyslice(cwd, 'run', entry, '--strict', '--analysis', EVERY_HOOK),
    ]);
    t.strictSame(behaviour(lean), expected);
    t.strictSame(behaviour(saving), expected, 'also while values are kept');
    t.strictSame(behaviour(counting), expected, 'and with counters');
    t.strictSame(behaviour(switching), expected, 'and with each outcome open to a force');
    t.strictSame(behaviour(mutating), expected, 'and with every mutant in place');
    t.strictSame(behaviour(hooked), expected, 'and under an analysis that only looks');
    t.doesNotThrow(() => openTrace(path.join(cwd, 'run.trace'), 'run.trace'), 'its trace is sound');
  });
}
