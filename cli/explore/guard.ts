// Who may talk to the live explorer. It runs code, so no other page in the browser and no other user may.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const MOST_BYTES = 1 << 20;

export class Guard {
  readonly token = randomBytes(24).toString('base64url');

  #isToken(given: string): boolean {
    const [one, other] = [Buffer.from(given), Buffer.from(this.token)];
    return one.length === other.length && timingSafeEqual(one, other);
  }

  /** Gives the request's URL. */
  admit({ headers, method, url = '', socket }: IncomingMessage): URL {
    // Another site's name can be made to lead here.
    const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
    if (!hosts.includes(headers.host ?? ''))
      throw new Refusal(403, 'This server answers only to 127.0.0.1 and localhost');
    const own = `http://${headers.host}`;
    if ((headers.origin ?? (method === 'GET' ? own : '')) !== own)
      throw new Refusal(403, 'This server answers only to its own page');
    if (!URL.canParse(url, own)) throw new Refusal(400, 'That is no URL');
    const asked = new URL(url, own);
    const given = method === 'GET' ? asked.searchParams.get('token') : headers.authorization?.replace(/^Bearer /, '');
    if (!this.#isToken(given ?? ''))
      throw new Refusal(
        401,
        'The token is missing or out of date. Open the address that `whyslice explore` has printed',
      );
    return asked;
  }
}

export async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const tooLarge = new Refusal(413, `A program may have up to ${MOST_BYTES >> 20} MB`);
  if (Number(request.headers['content-length']) > MOST_BYTES) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  // The socket must outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, 'The body is not JSON');
  }
}
