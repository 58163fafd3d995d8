// A package that opens a connection of its own, or writes to one, may be the driver of a store.
import { Boundary } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { frame, type Model } from '../calls/invocation.ts';
import { isObject } from '../intrinsics.ts';
import { modelClasses, modelMethods, whenLoaded } from '../models/registry.ts';
import { watchWrites } from '../platform/streams.ts';
import { reachedOut } from './drivers.ts';

const connecting: Model = (call) => {
  const finish = approximate(call, Boundary.Network);
  if (call.fold === undefined) return finish;
  reachedOut(call.fold);
  return (socket: unknown) => {
    // A query builder uses a connection that another package has opened.
    if (isObject(socket)) watchWrites(socket, () => reachedOut(frame.invocation?.fold));
    return finish(socket as never);
  };
};

function modelConnections(exports: object): void {
  modelMethods(exports, { connect: connecting });
  modelClasses(exports, 'Socket', { connect: connecting });
}

/** @startup */
export function watchConnections(): void {
  whenLoaded('net', modelConnections);
  whenLoaded('tls', modelConnections);
}
