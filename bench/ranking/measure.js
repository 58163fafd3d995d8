// Runs `locate` on a real bug as its user would, and keeps the evidence.
import { locateFaults } from '../../dist/ranking/locate.js';
import { einspect, round, timed } from '../support.js';
import { keep } from './kept.js';

export async function measure(bug) {
  const options = { cwd: bug.cwd, command: bug.command, output: 'ignore', resume: false };
  const plain = timed(bug.command, bug.cwd).ms;
  const started = performance.now();
  const cheap = {};
  const located = await locateFaults(options, ({ data }) => {
    Object.assign(cheap, { ms: performance.now() - started, ranking: data.rankings.combined });
  });
  const costs = { first: cheap.ms / plain, whole: (performance.now() - started) / plain };
  const { rankings, reruns } = located.data;
  const [ochiai, first, combined] = [rankings.ochiai, cheap.ranking, rankings.combined].map((each) =>
    einspect(each, bug),
  );
  const above = rankings.combined.slice(0, Math.min(combined - 1, 3)).map(({ file, line }) => `${file}:${line}`);
  console.error(`${bug.id}: ${round(combined)}${above.length > 0 ? `, after ${above.join(', ')}` : ''}`);
  keep({ ...bug, places: { ochiai, first, combined }, costs, reruns }, located);
}
