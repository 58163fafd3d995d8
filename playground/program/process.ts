// As much of `process` as small programs use. The tracer looks for it as it loads, so this file imports none of that.
import { Buffer } from 'buffer';
import { FOLDER } from '../messages.ts';
import { order, tell } from './client.ts';
import { noteProxies } from './proxies.ts';

type Listener = (...args: unknown[]) => void;

/** Each of the first writes is sent at once, as the program may be about to hang. */
const PROMPT_WRITES = 500;
const BATCH = 1 << 14;
const MOST_CHARACTERS = 1 << 22;

const listeners: Record<string, Listener[] | undefined> = Object.create(null);
const unsent = { to: 'stdout' as 'stdout' | 'stderr', text: '' };
const written = { times: 0, characters: 0 };
const decode = TextDecoder.prototype.decode.bind(new TextDecoder());
const realNow = performance.now.bind(performance);

export function flushOutput(): void {
  if (unsent.text !== '') tell({ type: 'output', ...unsent });
  unsent.text = '';
}

export function print(to: typeof unsent.to, text: string): void {
  if ((written.characters += text.length) > MOST_CHARACTERS) return;
  if (to !== unsent.to) flushOutput();
  unsent.to = to;
  unsent.text += text;
  if (written.times++ < PROMPT_WRITES || unsent.text.length > BATCH) flushOutput();
}

const outputTo = (to: typeof unsent.to): { write(chunk: string | Uint8Array): boolean } => ({
  write: (chunk) => (print(to, typeof chunk === 'string' ? chunk : decode(chunk)), true),
});

/** Its other methods are added by the files that run them. */
export const process = {
  argv: ['/node', order.main],
  env: {},
  exitCode: undefined as number | undefined,
  platform: 'browser',
  versions: {},
  stdout: outputTo('stdout'),
  stderr: outputTo('stderr'),
  cwd: (): string => FOLDER,
  uptime: (): number => realNow() / 1000,
  memoryUsage: { rss: (): number => 0 },
  getBuiltinModule: (name: string): unknown => builtIns[name.startsWith('node:') ? name.slice('node:'.length) : name],
  on(event: string, listener: Listener): object {
    listeners[event] = [...(listeners[event] ?? []), listener];
    return process;
  },
  listenerCount: (event: string): number => listeners[event]?.length ?? 0,
};

/** By their names without `node:`. */
export const builtIns: Record<string, unknown> = Object.assign(Object.create(null), { process, buffer: { Buffer } });

/** Tells whether anyone listens. */
export function emit(event: string, argument: unknown): boolean {
  const all = listeners[event] ?? [];
  for (let i = 0; i < all.length; i++) all[i](argument);
  return all.length > 0;
}

Object.assign(globalThis, { process, Buffer, global: globalThis });
noteProxies();
