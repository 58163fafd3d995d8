// The URL of a Redis server, whose password must never be shown.
import { isIP } from 'node:net';
import { demand } from '../../support/problem.ts';

export interface Address {
  /** For messages. */
  name: string;
  options: { host: string; port: number; db: number; username?: string; password?: string; tls?: object };
}

const PORT = 6379;

/** For text that may quote a mistyped argument. All up to the last `@` goes, as a password may have any character. */
export const withoutPasswords = (text: string): string =>
  text.replace(/(?<=\bredis\w*:\/*)(?!\/)[^\n]*@/gi, '***@').replace(/(?<=\bredis\w*:\S*[?&]password=)\S+/gi, '***');

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    return text;
  }
}

export function addressOf(given: string): Address {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const isPlain = url !== undefined && /^\/?\d*$/.test(url.pathname) && url.search + url.hash === '';
  demand(
    isPlain && /^rediss?:$/.test(url.protocol) && url.hostname !== '',
    'The queue is not the URL of a Redis server',
    'Write `redis://[USER:PASSWORD@]HOST[:PORT][/DB]`, or `rediss://` for TLS. Percent-encode `/`, `?` and `#` in a password.',
  );
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return {
    name: `${url.protocol}//${url.host}${url.pathname}`,
    options: {
      host,
      port: Number(url.port || PORT),
      db: Number(url.pathname.slice(1)),
      username: decoded(url.username),
      password: decoded(url.password),
      // Hosted servers share an address and are told apart by this name, which Node does not send by itself.
      tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    },
  };
}
