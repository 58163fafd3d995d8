// The connection to Redis. BullMQ and its client are optional, so this is the only place that loads them.
import { setTimeout as sleep } from 'node:timers/promises';
import { refuse, WhysliceError, type Problem } from '../../support/problem.ts';
import { addressOf } from './address.ts';
import { Clients, type Client, type Driver } from './clients.ts';

export interface Link {
  bullmq: typeof import('bullmq');
  /** It reconnects for as long as it takes, and holds commands back until then. */
  redis: Client;
  /** Of every key. */
  prefix: string;
  /** The server's URL, without its password. */
  name: string;
  tell(notice: Problem): void;
}

const PREFIX = 'whyslice';
/** BullMQ's scripts use many keys at once. A cluster allows that only if they share the hash tag in the braces. */
const TAGGED_PREFIX = `${PREFIX}:{${PREFIX}}`;

const CONNECT_MS = 5000;
const CLOSE_MS = 1000;

/** For errors of the connection, which the link itself reports. */
export const ignore = (): void => {};

/** Tidying up must not wait for a server that is gone. */
export const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work.catch(ignore), sleep(CLOSE_MS, undefined, { ref: false })]);

async function load(): Promise<[Link['bullmq'], Driver]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (!/MODULE_NOT_FOUND$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    refuse(
      'no-bullmq',
      'A queue needs the optional packages bullmq and ioredis, which are not installed',
      'Run `npm install bullmq ioredis` where whyslice is installed, or leave out `{ queue }` to run on this machine.',
    );
  }
}

const unusable = (name: string, why: string, help: string): WhysliceError =>
  new WhysliceError({ code: 'no-queue', message: `Cannot use Redis at ${name}: ${why}`, help });

function unreachable(name: string, { message, code = '' }: NodeJS.ErrnoException): WhysliceError {
  if (message.startsWith('NOPERM'))
    return unusable(name, message, `Allow the user scripts, \`INFO\` and the keys \`${PREFIX}:*\`.`);
  if (/^WRONGPASS|AUTH/.test(message))
    return unusable(
      name,
      'it refuses the user or the password',
      'Write them as in `redis://USER:PASSWORD@HOST`, or `redis://:PASSWORD@HOST`.',
    );
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return unusable(
      name,
      message,
      'Use the name in its certificate. For an authority of your own, set NODE_EXTRA_CA_CERTS.',
    );
  if (/SELECT is not allowed/.test(message)) return unusable(name, message, 'Leave the `/DB` out of the URL.');
  return unusable(name, message || code, 'Check the address, and that the server is running.');
}

async function ready<T extends Client>(client: T): Promise<T> {
  await new Promise((resolve, reject) => {
    setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
    client.on('error', reject).once('ready', resolve);
  });
  return client;
}

/** A proxy in front of shards passes for a single server, until a script names keys of two shards. */
async function isSharded(server: Client): Promise<boolean> {
  try {
    await server.eval('return 0', 2, `${PREFIX}:a`, `${PREFIX}:b`);
    return false;
  } catch (error) {
    if (!(error as Error).message.includes('CROSSSLOT')) throw error;
    return true;
  }
}

async function connect(
  name: string,
  bullmq: Link['bullmq'],
  clients: Clients,
): Promise<Pick<Link, 'redis' | 'prefix'>> {
  const server = await ready(clients.ofServer());
  const info = await server.info();
  // BullMQ checks this too, but only tells it as an event among those of lost connections.
  const [version] = /(?<=^redis_version:)\d[\d.]*/m.exec(info) ?? [];
  const { minimumVersion } = bullmq.RedisConnection;
  if (version !== undefined && bullmq.isRedisVersionLowerThan(version, minimumVersion, 'redis'))
    throw unusable(name, `it has version ${version}`, `BullMQ needs Redis ${minimumVersion} or later.`);
  if (!/^cluster_enabled:1/m.test(info))
    return { redis: server, prefix: (await isSharded(server)) ? TAGGED_PREFIX : PREFIX };
  if (!String(await server.cluster('INFO')).includes('cluster_state:ok'))
    throw unusable(name, 'its cluster is down', 'Check with `redis-cli --cluster check` that every slot has a node.');
  server.disconnect();
  return { redis: await ready(clients.ofCluster()), prefix: TAGGED_PREFIX };
}

/** Rejects at once if the server cannot be used. Once it could, an outage is waited out. */
export async function withLink<T>(
  url: string,
  tell: Link['tell'] = ignore,
  use: (link: Link) => Promise<T>,
): Promise<T> {
  const { name, options } = addressOf(url);
  const [bullmq, driver] = await load();
  const clients = new Clients(driver, options);
  try {
    const { redis, prefix } = await connect(name, bullmq, clients).catch((error: Error) => {
      throw error instanceof WhysliceError ? error : unreachable(name, error);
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
    return await use({ bullmq, redis, prefix, name, tell });
  } finally {
    clients.close();
  }
}
