const { parentPort } = require('node:worker_threads');
parentPort.on('message', ({ items, label }) => {
  const shown = label.toUpperCase();
  const total = items.reduce((sum, item) => sum + item, 1);
  parentPort.postMessage({ shown, total });
});
