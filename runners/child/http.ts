// Tells the tracers of a thread of its HTTP traffic. A socket may outlive a realm, so its requests are counted here.
import { subscribe } from 'node:diagnostics_channel';
import { connectionOf, socketOf } from '../../analysis/http/connections.ts';
import type { Traffic } from '../../analysis/http/install.ts';
import type { Wire } from '../../analysis/http/sent.ts';
import { SafeWeakMap } from '../../analysis/intrinsics.ts';
import { HAS_CLIENT } from '../protocol.ts';
import { settings } from './client.ts';
import { existsSync, writeText } from './real-files.ts';
import { forEachTracer } from './runtimes.ts';

type Published = Record<'request' | 'response' | 'socket', object>;

const counts = new SafeWeakMap<object, number>();
const marker = `${settings.directory}/${HAS_CLIENT}`;
let hasClient = false;

function announceClient(): void {
  try {
    if (!hasClient) writeText(marker, '');
  } catch {
    // The run is over.
  }
  hasClient = true;
}

/** A server that only untraced clients talk to, as under a load test, is spared the notes. */
function wireOf(socket: unknown, side: 'client' | 'server'): Wire {
  const connection = connectionOf(socket, side);
  if (connection === undefined) return { connection, channel: undefined };
  const number = (counts.get(socket as object) ?? 0) + 1;
  counts.set(socket as object, number);
  if (number === 1) hasClient ||= existsSync(marker);
  return { connection, channel: hasClient ? `http ${connection} ${number}` : undefined };
}

function on(channel: string, prepare: (published: Published) => (traffic: Traffic) => void): void {
  subscribe(channel, (published) => {
    const tell = prepare(published as Published);
    forEachTracer((tracer) => tell(tracer.traffic));
  });
}

/** @startup */
export function watchTraffic(): void {
  for (const channel of ['net.client.socket', 'http.client.request.start', 'undici:client:beforeConnect'])
    subscribe(channel, announceClient);
  on('http.server.request.start', ({ request, response, socket }) => {
    const wire = wireOf(socket, 'server');
    return (traffic) => traffic.serving(request, response, wire);
  });
  on('http.client.response.finish', ({ request, response }) => {
    const wire = wireOf(socketOf(request), 'client');
    return (traffic) => traffic.responded(request, response, wire);
  });
  on(
    'undici:request:create',
    ({ request }) =>
      (traffic) =>
        traffic.requestCreated(request),
  );
  on('undici:client:sendHeaders', ({ request, socket }) => {
    const wire = wireOf(socket, 'client');
    return (traffic) => traffic.requestSent(request, wire);
  });
  on(
    'undici:request:bodySent',
    ({ request }) =>
      (traffic) =>
        traffic.requestEnded(request),
  );
  on(
    'undici:request:headers',
    ({ request, response }) =>
      (traffic) =>
        traffic.requestAnswered(request, response),
  );
}
