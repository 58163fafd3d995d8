// Reaches every process and thread of a run through NODE_OPTIONS.
/* eslint-disable @typescript-eslint/no-require-imports -- `--require` needs CommonJS */
const threads = require('node:worker_threads') as typeof import('node:worker_threads') & { isInternalThread?: boolean };

declare const $$w: unknown;

// Node 20 has no name for the thread that runs import hooks, but it is the only one without a port.
const isHooksThread = threads.isInternalThread ?? (!threads.isMainThread && threads.parentPort === null);

const isInRun = (process.env.WHYSLICE_RUN ?? threads.getEnvironmentData('WHYSLICE_RUN')) !== undefined;
// Bun and Deno may read NODE_OPTIONS too, but lack what the hooks need.
const canAttach = !Object.hasOwn(process, 'permission') && !process.versions.bun && !process.versions.deno;

if (!isHooksThread && isInRun && canAttach && typeof $$w === 'undefined') {
  (require('./start.bundle.js') as { start(): void }).start();
}
