// The body of a request or a response, as far as it has been written.
import { Boundary, type Origin, type StepId } from '../../trace/format.ts';
import { ACCESSOR } from '../heap/entries.ts';
import { isObject, isPlainArray, isTypedArray, lengthOf, peek, toJson } from '../intrinsics.ts';
import { bytesOf, textOf } from '../links/buffers.ts';
import { parsedUnseen } from '../links/json.ts';
import { pathsIn } from '../links/paths.ts';
import { remember, serializedAs, type Serialized } from '../models/json.ts';
import type { Source } from '../platform/chunks.ts';
import { guess, join } from '../record/steps.ts';
import { isPlainObject } from './fields.ts';

/** A longer run of bytes is not searched for among the texts that `JSON.stringify` has made. */
const LONGEST_JSON = 1 << 22;
const OPENING_BRACE = 123;
const OPENING_BRACKET = 91;

/** A text whose paths are known. */
export interface JsonText {
  text: string;
  serialized: Serialized;
}

export interface Body extends Source {
  /** Set if the whole body is one such text. */
  readonly json?: JsonText | undefined;
  /** Set if it was made of a `FormData`: an object with the fields that this had. */
  readonly form?: object | undefined;
}

export function jsonIn(chunk: unknown): JsonText | undefined {
  const mayBeJson =
    isTypedArray(chunk) &&
    (chunk[0] === OPENING_BRACE || chunk[0] === OPENING_BRACKET) &&
    lengthOf(chunk) <= LONGEST_JSON;
  const text = mayBeJson ? textOf(bytesOf(chunk)!) : chunk;
  const serialized = typeof text === 'string' ? serializedAs(text) : undefined;
  return serialized && { text: text as string, serialized };
}

/** Reading does not use it up, and each chunk that is read depends on all that was written before. */
export class WrittenBody implements Body {
  json: JsonText | undefined = undefined;
  form: object | undefined = undefined;
  /** What it depends on that nothing more is written. */
  end: Origin = 0;
  #origin: Origin = 0;
  #isEmpty = true;
  readonly #stream: Source | undefined;

  /** With `stream`, the body is what passes through that. */
  constructor(stream?: Source) {
    this.#stream = stream;
  }

  add(origin: Origin, json?: JsonText): void {
    this.#origin = join(this.#origin, origin);
    this.json = this.#isEmpty ? json : undefined;
    this.#isEmpty = false;
  }

  /** For a write with no content, which might have had some. */
  addNothing(origin: Origin): void {
    this.#origin = join(this.#origin, origin);
  }

  take(): Origin {
    return this.takeAll();
  }

  takeAll(): Origin {
    // Another message may have had the same text since, and `JSON.parse` goes by the latest.
    if (this.json !== undefined) remember(this.json.text, this.json.serialized);
    return (this.#origin = join(this.#origin, this.#stream?.takeAll() ?? 0));
  }

  ending(): Origin {
    return join(this.end || guess(Boundary.Network, 0), this.#stream?.ending() ?? 0);
  }
}

/** The same body in another message. `chosen` is what has put it there. */
export function handedOn(body: Body, chosen: Origin): Body {
  const takeAll = (): Origin => join(body.takeAll(), chosen);
  return { json: body.json, form: body.form, take: takeAll, takeAll, ending: () => body.ending() };
}

/** Whether writing the value is sure to run no code and to succeed. A reading may be aborted with any value as its reason. */
function isPlainData(root: unknown): boolean {
  const paths = pathsIn(root);
  for (let i = 0; i < paths.length; i++) {
    const { value, isOpen } = paths[i];
    const isPlain = isObject(value)
      ? isOpen && peek(value, 'toJSON') === undefined
      : typeof value !== 'bigint' && value !== ACCESSOR;
    if (!isPlain) return false;
  }
  return true;
}

/**
 * Node has parsed the body into `value` for the call at `step`. Gives each path its origin, and returns that of the
 * whole. Nothing if the paths cannot be told.
 */
export function parsed(step: StepId, body: Body, value: unknown): Origin | undefined {
  if (!isObject(value) || !(isPlainArray(value) || isPlainObject(value))) return undefined;
  // Node keeps the text to itself, but writing the value again gives it back, unless it was indented.
  const text = body.json?.text ?? (isPlainData(value) ? toJson(value) : undefined);
  return text === undefined ? undefined : parsedUnseen(step, text, body.takeAll(), value);
}
