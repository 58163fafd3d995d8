// Runs orders in sandboxes. A worker cannot make a frame, so the page makes and removes them.
import { Buffer } from 'buffer';
import type { Finished } from '../../runners/launch.ts';
import { refuse } from '../../support/problem.ts';
import { STREAM_PARTS, type StreamPart } from '../../trace/format.ts';
import type { FromEngine } from '../../viz/html/playground.ts';
import type { End, Event, Order } from '../messages.ts';

/** What one worker has done. */
export interface Outcome extends Finished {
  parts: Record<StreamPart, Uint8Array>;
  loaded: string[];
}

interface Sandbox {
  id: number;
  port: MessagePort;
  ready: Promise<void>;
}

const TAIL = 1 << 14;
/** For a sandbox to load, over a slow connection too. */
const PATIENCE_MS = 60_000;

const tell = (message: FromEngine, transfer: Transferable[] = []): void => postMessage(message, { transfer });
const idle: Sandbox[] = [];
const wordings: Order['wordings'] = {};
let made = 0;

function create(): Sandbox {
  const { port1: port, port2 } = new MessageChannel();
  tell({ type: 'add-sandbox', id: ++made }, [port2]);
  const ready = new Promise<void>((resolve, reject) => {
    port.onmessage = () => resolve();
    setTimeout(reject, PATIENCE_MS);
  }).catch(() => refuse('no-server', 'The sandbox could not be loaded', 'Check your connection, and reload the page.'));
  ready.catch(() => {});
  return { id: made, port, ready };
}

/** Lets the first sandbox load while the parser does. */
export const warmUp = (): void => void idle.push(create());

/** With `signal` aborted it ends at once. */
export async function runInSandbox(order: Omit<Order, 'wordings'>, signal: AbortSignal): Promise<Outcome> {
  const sandbox = idle.pop() ?? create();
  await sandbox.ready;
  const chunks = new Map(STREAM_PARTS.map((part) => [part, [] as Uint8Array[]]));
  const seen = { stdout: '', tail: '', loaded: [] as string[] };
  let [timer, interrupt] = [0, (): void => {}];
  const end = await new Promise<End | (Event & { type: 'fault' }) | NonNullable<Finished['stopped']>>((resolve) => {
    timer = self.setTimeout(resolve, 1000 * order.seconds, 'timed-out');
    signal.addEventListener('abort', (interrupt = () => resolve('interrupted')));
    if (signal.aborted) return interrupt();
    sandbox.port.onmessage = ({ data: event }: MessageEvent<Event>) => {
      if (event.type === 'end' || event.type === 'fault') resolve(event);
      else if (event.type === 'write') chunks.get(event.part)!.push(event.bytes);
      else if (event.type === 'loaded') seen.loaded.push(event.path);
      else if (event.type === 'wording') wordings[event.place] = event.message;
      else {
        if (event.to === 'stdout') seen.stdout += event.text;
        seen.tail = (seen.tail + event.text).slice(-TAIL);
      }
    };
    sandbox.port.postMessage({ ...order, wordings } satisfies Order);
  });
  clearTimeout(timer);
  signal.removeEventListener('abort', interrupt);
  sandbox.port.onmessage = null;
  // A program that did not end by itself may have taken its whole sandbox down, so that is not used again.
  if (typeof end === 'string') tell({ type: 'remove-sandbox', id: sandbox.id });
  else idle.push(sandbox);
  if (typeof end !== 'string' && end.type === 'fault')
    refuse(
      'no-process',
      `The program could not be started in this browser: ${end.message}`,
      'Try a recent Chrome, Edge or Firefox.',
    );
  const { exitCode, stopped } =
    typeof end === 'string'
      ? { exitCode: null, stopped: end }
      : { exitCode: end.exitCode, stopped: end.isTimedOut ? ('timed-out' as const) : undefined };
  const parts = Object.fromEntries([...chunks].map(([part, all]) => [part, Buffer.concat(all)])) as never;
  return { ...seen, exitCode, signal: exitCode === null ? 'SIGKILL' : null, stopped, parts };
}
