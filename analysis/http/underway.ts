// The requests that this stream has sent and that are not answered yet, so that a server in it can find their origins.
import { SafeMap } from '../intrinsics.ts';
import { connectionOf, socketOf } from './connections.ts';
import type { Sent } from './sent.ts';

/** One that fails is never taken out, so the oldest go when there are more than this. */
const MOST_UNDERWAY = 4096;

/** By its connection. Until that is known, a `ClientRequest` stands for it. */
const underway = new SafeMap<string | object, Sent>();

export function departed(by: string | object, request: Sent): void {
  underway.set(by, request);
  if (underway.size <= MOST_UNDERWAY) return;
  underway.forEach((_, oldest) => void (underway.size > MOST_UNDERWAY && underway.delete(oldest)));
}

export function answered(by: string | object): void {
  underway.delete(by);
}

/** A client sends one request at a time on a connection. `by` is what that was entered under. */
export function arrivedOn(connection: string): { request: Sent; by: string | object } | undefined {
  let by: string | object | undefined = underway.has(connection) ? connection : undefined;
  if (by === undefined)
    underway.forEach((_, each) => {
      if (by === undefined && connectionOf(socketOf(each), 'client') === connection) by = each;
    });
  if (by === undefined) return undefined;
  const request = underway.get(by)!;
  underway.delete(by);
  return { request, by };
}
