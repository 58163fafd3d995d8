// Names a connection in a way that both of its ends arrive at.
import { symbolField } from '../heap/internals.ts';
import { apply, isObject, peek, peekOwn, SafeWeakMap, sliceText, startsWith } from '../intrinsics.ts';

const MAPPED = '::ffff:';

const names = new SafeWeakMap<object, string>();

/** It asks the socket's handle, since the socket would keep the answer where the program can see it. */
function endOf(handle: unknown, method: 'getsockname' | 'getpeername'): string | undefined {
  const ask = peek(handle, method);
  const end = { __proto__: null, address: '', port: 0 };
  if (typeof ask !== 'function' || apply(ask, handle, [end]) !== 0) return undefined;
  return `${startsWith(end.address, MAPPED) ? sliceText(end.address, MAPPED.length) : end.address} ${end.port}`;
}

/** Nothing for a socket that is not connected, or that has no ports. */
export function connectionOf(socket: unknown, side: 'client' | 'server'): string | undefined {
  if (!isObject(socket)) return undefined;
  if (names.has(socket) || peekOwn(socket, 'connecting') !== false) return names.get(socket);
  const handle = symbolField(socket, 'kHandle');
  const own = endOf(handle, 'getsockname');
  const other = endOf(handle, 'getpeername');
  if (own !== undefined && other !== undefined)
    names.set(socket, side === 'client' ? `${own} ${other}` : `${other} ${own}`);
  return names.get(socket);
}

/** Of a `ClientRequest`. Later versions of Node keep it behind a getter. */
export const socketOf = (request: unknown): unknown => peekOwn(request, 'socket') ?? symbolField(request, 'kSocket');
