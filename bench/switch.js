// Predicate switching on real bugs, and what a warm re-run saves: node bench/switch.js [FILTER]
import { candidatesOf } from '../dist/predswitch/candidates.js';
import { ORDERS } from '../dist/predswitch/result.js';
import { search } from '../dist/predswitch/search.js';
import { withSession } from '../dist/predswitch/session.js';
import { Budget } from '../dist/runners/rerun/budget.js';
import { faultyLines, median, realBugs, round, table, timed } from './support.js';

const SECONDS = 30;
const WARM_RUNS = 60;

async function measure(bug, session) {
  const { engine } = session;
  const examined = await session.examine(session.failing[0]);
  const { test, prepared, original } = examined;
  if (original === undefined) return { instances: 'flaky' };

  const row = { instances: 0, critical: 'none' };
  let [tried, seconds] = [0, 0];
  for (const order of ORDERS) {
    const traced = session.tracedOf(original);
    const candidates = await candidatesOf(traced, order);
    const how = { engine, prepared, test, candidates, isTestCode: traced.isTestCode, findsAll: false };
    const started = performance.now();
    const found = await search({ ...how, budget: new Budget(SECONDS) });
    [tried, seconds] = [tried + found.tried, seconds + (performance.now() - started) / 1000];
    row.instances = found.total;
    row[order] = found.criticalFlips.length > 0 ? found.tried : found.ending === 'exhausted' ? '-' : `> ${found.tried}`;
    const { file, site } = found.criticalFlips[0]?.instance.located ?? {};
    const isFaulty = faultyLines(bug).some((fault) => fault.file === file?.path && site.lines.includes(fault.line));
    if (file !== undefined && row.critical === 'none') row.critical = isFaulty ? 'the fault' : `line ${site.lines[0]}`;
  }
  // A short search is mostly the start of its workers, and the fresh process that confirms its hit.
  row['flips/s'] = round(tried / seconds);

  const runs = [];
  for (let i = 0; i < (prepared.warm === undefined ? 3 : WARM_RUNS); i++) {
    const started = performance.now();
    await engine.rerun(prepared, [test], {});
    runs.push(performance.now() - started);
  }
  const command = median([1, 2, 3].map(() => timed(bug.command, bug.cwd).ms));
  return { ...row, warm: prepared.warm !== undefined, 'command/re-run': round(command / median(runs)) };
}

const rows = [];
for (const bug of realBugs()) {
  const options = { cwd: bug.cwd, command: bug.command, output: 'ignore' };
  const runner = bug.command[1].replace('--test', 'node:test');
  rows.push([bug.id, { runner, ...(await withSession(options, (session) => measure(bug, session))) }]);
}
table(rows);

const all = rows.map(([, row]) => row);
const found = all.filter(({ critical = 'none' }) => critical !== 'none');
const onFault = found.filter(({ critical }) => critical === 'the fault');
console.log(
  `${found.length} of ${all.length} have a critical predicate; for ${onFault.length} the first is on a faulty line`,
);
const both = found.filter((row) => ORDERS.every((order) => typeof row[order] === 'number'));
for (const order of ORDERS) {
  const counts = both.map((row) => row[order]);
  const total = counts.reduce((sum, count) => sum + count, 0);
  console.log(
    `${order}: ${median(counts)} re-runs in the median and ${total} in all, for the ${both.length} that both orders find`,
  );
}
console.log(`${median(all.flatMap((row) => row['flips/s'] ?? []))} flips a second in the median`);
for (const runner of new Set(all.map((row) => row.runner))) {
  const ratios = all.filter((row) => row.runner === runner && row.warm).map((row) => row['command/re-run']);
  if (ratios.length > 0)
    console.log(
      `${runner}: a warm re-run is ${median(ratios)}x faster than the command (${Math.min(...ratios)}x to ${Math.max(...ratios)}x)`,
    );
}
