// The connection to Redis. BullMQ and its client are optional, so this is the only place that loads them.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { WhysliceError, type Problem } from '../../analysis/problem.ts';
import { addressOf } from './address.ts';

export interface Link {
  bullmq: typeof import('bullmq');
  /** It reconnects for as long as it takes, and holds commands back until then. */
  redis: Redis;
  /** The server's URL, without its password. */
  name: string;
  tell(notice: Problem): void;
}

/** Of every key. */
export const PREFIX = 'whyslice';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;
const CLOSE_MS = 1000;

/** For errors of the connection, which the link itself reports. */
export const ignore = (): void => {};

/** Tidying up must not wait for a server that is gone. */
export const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work.catch(ignore), sleep(CLOSE_MS, undefined, { ref: false })]);

async function load(): Promise<[Link['bullmq'], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (!/MODULE_NOT_FOUND$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new WhysliceError({
      code: 'no-bullmq',
      message: 'A queue needs the optional packages bullmq and ioredis, which are not installed',
      help: 'Run `npm install bullmq ioredis` where whyslice is installed, or leave out `--queue` to run on this machine.',
    });
  }
}

function unreachable(name: string, { message, code }: NodeJS.ErrnoException): WhysliceError {
  const isDenied = /^(NOAUTH|WRONGPASS|NOPERM)|AUTH/.test(message);
  return new WhysliceError({
    code: 'no-queue',
    message: `Cannot use Redis at ${name}: ${isDenied ? 'it refuses the user or the password' : message || code}`,
    help: isDenied
      ? 'Write them as in `redis://USER:PASSWORD@HOST`, or `redis://:PASSWORD@HOST`.'
      : 'Check the address, and that the server is running.',
  });
}

/** Rejects at once if the server cannot be used. Once it could, an outage is waited out. */
export async function withLink<T>(
  url: string,
  tell: Link['tell'] = ignore,
  use: (link: Link) => Promise<T>,
): Promise<T> {
  const { name, options } = addressOf(url);
  const [bullmq, ioredis] = await load();
  const clients: Redis[] = [];
  /** BullMQ duplicates its client, and cannot close the copies while the server is down. */
  class Client extends ioredis.Redis {
    constructor(more?: object) {
      super({ ...options, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS, ...more });
      clients.push(this);
    }

    override duplicate = ((more?: object) => new Client(more)) as Redis['duplicate'];
  }
  const redis = new Client();
  try {
    await new Promise((resolve, reject) => {
      const fail = (error: Error): void => reject(unreachable(name, error));
      setTimeout(fail, CONNECT_MS, new Error('it does not answer')).unref();
      redis.on('error', fail).once('ready', resolve);
    });
    let isDown = false;
    redis.on('reconnecting', () => {
      if (!isDown) tell({ code: 'queue-down', message: `Redis at ${name} is gone; waiting for it to come back` });
      isDown = true;
    });
    redis.on('ready', () => {
      if (isDown) tell({ code: 'queue-back', message: `Redis at ${name} is back` });
      isDown = false;
    });
    return await use({ bullmq, redis, name, tell });
  } finally {
    for (const client of clients) client.disconnect();
  }
}
