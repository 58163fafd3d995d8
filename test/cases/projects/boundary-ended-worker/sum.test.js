const assert = require('node:assert');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
test('adds up', async () => {
  const worker = new Worker('./sum.js');
  worker.postMessage({ items: [1, 2], label: 'a' });
  const [{ total }] = await once(worker, 'message');
  await worker.terminate();
  assert.equal(total, 3);
});
