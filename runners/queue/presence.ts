// Each set of sources has a queue of its own, so a worker never meets a job for other sources. Searches and workers
// announce themselves here, so that both can tell the user why they do not match.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { briefly, ignore, PREFIX, type Link } from './link.ts';
import { differenceOf, type Terms } from './terms.ts';

export interface Peer {
  role: 'search' | 'worker';
  /** Of its terms. */
  hash: string;
  host: string;
  lanes: number;
}

const BEAT_MS = 1000;
/** How long keys outlast the last beat. */
const SECONDS = { peer: 10, queue: 3600 };
/** Those of BullMQ's keys that remain when a queue is empty. */
const QUEUE_KEYS = ['meta', 'events', 'id', 'marker'];

const PEERS = `${PREFIX}:peers`;
const peerKey = (id: string): string => `${PREFIX}:peer:${id}`;
const termsKey = (hash: string): string => `${PREFIX}:${hash}:terms`;

export class Presence {
  /** Those of the other role, with the same terms. */
  partners: Peer[] = [];
  /** By their hash, why others are no partners. */
  readonly differences = new Map<string, string>();
  readonly #id = randomUUID();
  readonly #link: Link;
  readonly #own: Peer;
  readonly #terms: Terms;
  readonly #timer: NodeJS.Timeout;

  /** `onBeat` follows each look at the others. */
  constructor(link: Link, role: Peer['role'], terms: Terms, lanes: number, onBeat: () => void = ignore) {
    [this.#link, this.#terms] = [link, terms];
    this.#own = { role, hash: terms.hash, host: hostname(), lanes };
    const beat = (): void => void (link.redis.status === 'ready' && this.#beat().then(onBeat, ignore));
    this.#timer = setInterval(beat, BEAT_MS);
    beat();
  }

  async #beat(): Promise<void> {
    const { redis } = this.#link;
    const { hash, role } = this.#own;
    if (!(await redis.expire(termsKey(hash), SECONDS.queue)))
      await redis.set(termsKey(hash), JSON.stringify(this.#terms), 'EX', SECONDS.queue);
    await Promise.all([
      redis.set(peerKey(this.#id), JSON.stringify(this.#own), 'EX', SECONDS.peer),
      redis.sadd(PEERS, this.#id),
      ...[PEERS, ...QUEUE_KEYS.map((key) => `${PREFIX}:${hash}:${key}`)].map((key) => redis.expire(key, SECONDS.queue)),
    ]);
    const ids = await redis.smembers(PEERS);
    const texts = await redis.mget(ids.map(peerKey));
    const gone = ids.filter((_, i) => texts[i] === null);
    if (gone.length > 0) await redis.srem(PEERS, gone);
    const others = texts
      .flatMap((text) => (text ? (JSON.parse(text) as Peer) : []))
      .filter((peer) => peer.role !== role);
    this.partners = others.filter((peer) => peer.hash === hash);
    for (const peer of others) if (peer.hash !== hash && !this.differences.has(peer.hash)) await this.#explain(peer);
  }

  async #explain({ role, hash, host }: Peer): Promise<void> {
    const theirs = JSON.parse((await this.#link.redis.get(termsKey(hash)))!) as Terms;
    const why = role === 'worker' ? differenceOf(this.#terms, theirs) : differenceOf(theirs, this.#terms);
    const who =
      role === 'worker' ? `A worker on ${host} refuses these jobs` : `Refusing the jobs of a search on ${host}`;
    this.differences.set(hash, why);
    this.#link.tell({
      code: 'sources-differ',
      message: `${who}, as the hash of its sources differs: ${why}`,
      help: 'Both need the same checkout, line endings, test command, `--include`, `--exclude` and `--seed`.',
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await briefly(this.#link.redis.del(peerKey(this.#id)));
  }
}
