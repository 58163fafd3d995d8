// The script of the sandbox: a frame with no origin and no network, which starts a fresh worker for each run.
import type { Event, Order } from './messages.ts';

/** The bundle of program/main.ts, which build.js puts in. */
declare const PROGRAM: string;

const script = URL.createObjectURL(new Blob([PROGRAM], { type: 'text/javascript' }));
/** It starts while nothing runs, so that no run waits for that. */
let spare = new Worker(script);

function run(order: Order, engine: MessagePort): void {
  const worker = spare;
  spare = new Worker(script);
  worker.onmessage = ({ data }: MessageEvent<Event>) => {
    engine.postMessage(data);
    if (data.type !== 'end') return;
    worker.onmessage = null;
    worker.terminate();
  };
  worker.postMessage(order);
}

addEventListener('message', ({ source, ports: [engine] }) => {
  if (source !== parent) return;
  engine.onmessage = ({ data }: MessageEvent<Order>) => run(data, engine);
  engine.postMessage('ready');
});
