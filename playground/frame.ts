// The script of the sandbox: a frame with no origin and no network, which starts a fresh worker for each run.
import type { Event, Order } from './messages.ts';

/** The two bundles of program/main.ts, which build.js puts in. */
declare const TRACING: string, COUNTING: string;

/** Gives fresh workers. Each has started before it is asked for, so that no run waits for that. */
function workersOf(script: string): () => Worker {
  const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const spare = [new Worker(url)];
  return () => (spare.push(new Worker(url)), spare.shift()!);
}

const [counting, tracing] = [workersOf(COUNTING), workersOf(TRACING)];

function run(order: Order, engine: MessagePort): void {
  const worker = order.settings.mode === 'trace' ? tracing() : counting();
  worker.onmessage = ({ data }: MessageEvent<Event>) => {
    engine.postMessage(data);
    if (data.type !== 'end') return;
    worker.onmessage = null;
    worker.terminate();
  };
  // Once the program has started, its worker takes all errors itself.
  worker.onerror = ({ message }) => engine.postMessage({ type: 'fault', message } satisfies Event);
  worker.postMessage(order);
}

addEventListener('message', ({ source, ports: [engine] }) => {
  // Another site could frame this file without a sandbox, to run its own code with the playground's origin.
  if (source !== parent || origin !== 'null') return;
  engine.onmessage = ({ data }: MessageEvent<Order>) => run(data, engine);
  engine.postMessage('ready');
});
