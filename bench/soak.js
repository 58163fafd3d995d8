// Memory and disk of a server under a moving window, through steady requests. Linux only.
// Usage: [MINUTES=10] node bench/soak.js
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { slice } from '../dist/index.js';
import { openShop } from '../test/support/shop.js';
import { round, table } from './support.js';

const MINUTES = Number(process.env.MINUTES ?? 10);
const A_SECOND = 100;
const ROUTES = ['/items/tea', '/quote/pot', '/primes/200', '/items/pot'];

const shop = await openShop('200MB');
const proc = (pid, name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
const memoryOf = (pid) => Number(/VmRSS:\s*(\d+)/.exec(proc(pid, 'status'))[1]) / 1000;
const children = proc(shop.child.pid, `task/${shop.child.pid}/children`).trim().split(' ');
const server = children.find((pid) => proc(pid, 'cmdline').includes('server.cjs'));
const diskOf = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .reduce((sum, name) => sum + (fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0) / 1e6;

const started = performance.now();
const rows = [];
let requests = 0;
for (let minute = 1; minute <= MINUTES; minute++) {
  const peak = { 'server MB': 0, 'whyslice MB': 0, 'disk MB': 0 };
  while (performance.now() - started < minute * 60_000) {
    await shop.get(ROUTES[requests++ % ROUTES.length]);
    await sleep(Math.max(started + (requests * 1000) / A_SECOND - performance.now(), 0));
    if (requests % A_SECOND !== 0) continue;
    const now = [memoryOf(server), memoryOf(shop.child.pid), diskOf(shop.temporary)];
    Object.keys(peak).forEach((key, i) => (peak[key] = Math.max(peak[key], round(now[i]))));
  }
  rows.push([`minute ${minute}`, { requests, ...peak }]);
}
table(rows);

await shop.get('/quote/tea?coupon=1');
await shop.get('/items/tea');
await shop.snapshot();
const found = await slice({ cwd: shop.cwd, trace: 't', written: 'TEA', field: 'offer.price' });
const megabytes = round(fs.statSync(path.join(shop.cwd, 't')).size / 1e6);
console.log(`A snapshot of ${megabytes} MB leads to ${found.requests.map(({ name }) => name).join(', ')}`);
await shop.close();
