import assert from 'node:assert';
process.on('SIGTERM', () => {});
const never = false;
if (never) for (;;) try { JSON.parse('1'); } catch {}
if (never) while (true) await null;
if (never) setInterval(() => {}, 5);
if (never) for (const kept = []; ; ) kept.push(new Array(1e6).fill(0));
let answer = 'no';
if (never) answer = 'yes'; //! 1
assert.strictEqual(answer, 'yes');
