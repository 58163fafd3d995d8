// The cost of tracing, as ratios to plain Node within this run. Usage: node bench/speed.js [NAME...]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const ROUNDS = 5;
const cwd = import.meta.dirname;
const cli = path.join(cwd, '../dist/cli/main.js');

function measure(args, workload) {
  const started = performance.now();
  const env = { ...process.env, WORKLOAD: workload };
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { cpu: Number(/^cpu (\d+)/m.exec(stderr)[1]), wall: performance.now() - started };
}

const chosen = process.argv.slice(2);
const workloads = fs
  .readdirSync(path.join(cwd, 'workloads'))
  .filter((name) => chosen.length === 0 || chosen.includes(path.parse(name).name));
const rows = workloads.map((name) => {
  const workload = `./workloads/${name}`;
  const lastLine = fs.readFileSync(path.join(cwd, workload), 'utf8').trimEnd().split('\n').length;
  const slicing = [cli, 'slice', 'driver.cjs', '--at', `${workload}:${lastLine}:result`, '--format', 'json'];
  const rounds = Array.from({ length: ROUNDS }, () => [measure(['driver.cjs'], workload), measure(slicing, workload)]);
  const best = (side, key) => Math.min(...rounds.map((round) => round[side][key]));
  return { name, tracing: best(1, 'cpu') / best(0, 'cpu'), command: best(1, 'wall') / best(0, 'wall') };
});

const mean = (key) => Math.exp(rows.reduce((sum, row) => sum + Math.log(row[key]), 0) / rows.length);
for (const { name, tracing, command } of [
  ...rows,
  { name: 'geometric mean', tracing: mean('tracing'), command: mean('command') },
]) {
  console.log(`${name.padEnd(16)} tracing ${tracing.toFixed(1)}x CPU, whole command ${command.toFixed(1)}x wall`);
}
