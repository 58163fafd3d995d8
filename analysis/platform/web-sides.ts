// Where the chunks of each web stream come from. Node moves them out of sight, but never changes their order, so a
// stream asks the one before it about a chunk only when traced code gets that chunk.
import { Boundary, type Origin } from '../../trace/format.ts';
import { symbolField } from '../heap/internals.ts';
import { getPrototypeOf, invoke, isObject, isProxy, peekOwn, safeDescriptor, SafeWeakMap } from '../intrinsics.ts';
import { guess, join } from '../record/steps.ts';
import { Chunks, deferred, type Source } from './chunks.ts';
import { setState } from './state.ts';

/** The name of the class of one of Node's web streams, readers and controllers; nothing for other values. */
export const webKindOf = (value: unknown): unknown => symbolField(value, 'kType');

const sources = new SafeWeakMap<object, Source>();

export function feedWeb(readable: object, source: Source): void {
  sources.set(readable, source);
  // `yield*` and code that is not traced go by the stream's contents, and these do not hold its chunks.
  setState(readable, guess(Boundary.Events, 0));
}

export const webSource = (readable: object): Source => deferred(() => sources.get(readable) ?? new Chunks());

/** What has gone into a WritableStream: from a writer, or else from the stream that is piped to it. */
export class WebInlet implements Source {
  readonly written = new Chunks();
  piped: Source | undefined = undefined;

  get #current(): Source {
    return this.written.isEmpty ? (this.piped ?? this.written) : this.written;
  }

  take(chunk: unknown): Origin {
    return this.#current.take(chunk);
  }

  takeAll(): Origin {
    return join(this.written.takeAll(), this.piped?.takeAll() ?? 0);
  }

  ending(): Origin {
    return (this.piped ?? this.written).ending();
  }
}

const inlets = new SafeWeakMap<object, WebInlet>();

export function webInlet(writable: object): WebInlet {
  if (!inlets.has(writable)) inlets.set(writable, new WebInlet());
  return inlets.get(writable)!;
}

export function adoptInlet(writable: object, inlet: WebInlet): void {
  inlets.set(writable, inlet);
}

/** The getters of Node's own classes, which alone may be run. */
const getters = new SafeWeakMap<object, true>();

export function trustSidesOf(prototype: unknown): void {
  for (let i = 0; isObject(prototype) && i < 2; i++) {
    const getter = peekOwn(safeDescriptor(prototype, i === 0 ? 'readable' : 'writable'), 'get');
    if (isObject(getter)) getters.set(getter, true);
  }
}

/** One side of a TransformStream, or of any other pair of web streams. */
export function sideOf(pair: unknown, name: 'readable' | 'writable'): object | undefined {
  for (let holder = pair; isObject(holder) && !isProxy(holder); holder = getPrototypeOf(holder)) {
    const property = safeDescriptor(holder, name);
    if (property === undefined) continue;
    const getter = peekOwn(property, 'get');
    const side = isObject(getter) && getters.has(getter) ? invoke(getter, pair) : peekOwn(property, 'value');
    return webKindOf(side) === undefined ? undefined : (side as object);
  }
  return undefined;
}
