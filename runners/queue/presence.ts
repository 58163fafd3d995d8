// Each set of sources has a queue of its own, so a worker never meets a job for other sources. Searches and workers
// announce themselves here, so that both can tell the user why they do not match.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { briefly, ignore, type Link } from './link.ts';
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

  #key(...parts: string[]): string {
    return [this.#link.prefix, ...parts].join(':');
  }

  async #beat(): Promise<void> {
    const { redis } = this.#link;
    const { hash, role } = this.#own;
    const peers = this.#key('peers');
    if (!(await redis.expire(this.#key(hash, 'terms'), SECONDS.queue)))
      await redis.set(this.#key(hash, 'terms'), JSON.stringify(this.#terms), 'EX', SECONDS.queue);
    await Promise.all([
      redis.set(this.#key('peer', this.#id), JSON.stringify(this.#own), 'EX', SECONDS.peer),
      redis.sadd(peers, this.#id),
      ...[peers, ...QUEUE_KEYS.map((key) => this.#key(hash, key))].map((key) => redis.expire(key, SECONDS.queue)),
    ]);
    const ids = await redis.smembers(peers);
    const texts = await redis.mget(ids.map((id) => this.#key('peer', id)));
    const gone = ids.filter((_, i) => texts[i] === null);
    if (gone.length > 0) await redis.srem(peers, gone);
    const others = texts
      .flatMap((text) => (text ? (JSON.parse(text) as Peer) : []))
      .filter((peer) => peer.role !== role);
    this.partners = others.filter((peer) => peer.hash === hash);
    for (const peer of others) if (peer.hash !== hash && !this.differences.has(peer.hash)) await this.#explain(peer);
  }

  async #explain({ role, hash, host }: Peer): Promise<void> {
    const theirs = JSON.parse((await this.#link.redis.get(this.#key(hash, 'terms')))!) as Terms;
    const why = role === 'worker' ? differenceOf(this.#terms, theirs) : differenceOf(theirs, this.#terms);
    const who =
      role === 'worker' ? `A worker on ${host} refuses these jobs` : `Refusing the jobs of a search on ${host}`;
    this.differences.set(hash, why);
    this.#link.tell({
      code: 'sources-differ',
      message: `${who}, as the hash of its sources differs: ${why}`,
      help: 'Both need the same checkout, line endings, test command, `{ include }`, `{ exclude }` and `{ seed }`.',
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await briefly(this.#link.redis.del(this.#key('peer', this.#id)));
  }
}
