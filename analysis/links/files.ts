// What `node:fs` writes and reads. Each operation has one model, for its synchronous, callback and promise forms.
import fs from 'node:fs';
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { enterLatePart } from '../calls/boundaries.ts';
import { Callback } from '../calls/callback.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { host } from '../host.ts';
import { append, getPrototypeOf, getterOf, isObject, isTypedArray, isView, lengthOf, peekOwn } from '../intrinsics.ts';
import { deepOrigin, isCallable, mark, type Models } from '../models/common.ts';
import { modelMethods, whenLoaded } from '../models/registry.ts';
import { withBytes } from '../platform/chunks.ts';
import { guess, join, joinAll } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import { behind } from './behind.ts';
import { bytesOf, rangeOf } from './buffers.ts';
import { prepareWrite, read } from './bytes.ts';
import { noteLink } from './notes.ts';
import { channelOfPath, openedAs, openPath, setOpened, type OpenFile } from './open-files.ts';
import { settling } from './settling.ts';
import { linkReadable, linkWritable } from './streams.ts';

/** A call of a function of `fs`, or of a method of a FileHandle, which then counts as the first argument. */
interface FileCall {
  call: Invocation;
  /** Without a callback. */
  args: unknown[];
  /** What it depends on apart from the data: the call, the file, offsets and options. */
  setup: Origin;
  /** The origin of the second argument. */
  data: Origin;
}

/** Gives the origin of the result of a call that has succeeded. A callback may get a buffer as well. */
type Outcome = (result: unknown, buffer?: unknown) => Origin;
/** Runs before the call, and declines one that it cannot follow by returning nothing. */
type Operation = (request: FileCall) => Outcome | undefined;

const promisesOf = getterOf<object>(fs, 'promises');

const at = (args: unknown[], index: number): unknown => (index < args.length ? args[index] : undefined);
const encodingIn = (options: unknown): unknown => (isObject(options) ? peekOwn(options, 'encoding') : options);
const numberOr = (given: unknown, otherwise: number): number => (typeof given === 'number' ? given : otherwise);

const fileFor = ({ call, args, setup }: FileCall, flags: unknown): OpenFile | undefined =>
  openedAs(at(args, 0)) ?? openPath(at(args, 0), flags, call.step, setup);

function write({ call, args, setup, data }: FileCall, file: OpenFile, bytes: Buffer, position?: unknown): Outcome {
  const origin = join(withBytes(args[1], data), join(setup, file.setup));
  file.commit(prepareWrite(file.boundary, call.step, bytes, origin), lengthOf(bytes), position);
  return () => call.derive(origin);
}

const writeFile =
  (flag: string): Operation =>
  (request) => {
    const options = at(request.args, 2);
    const bytes = bytesOf(at(request.args, 1), encodingIn(options));
    const file = bytes === undefined ? undefined : fileFor(request, peekOwn(options, 'flag') ?? flag);
    return file && write(request, file, bytes!);
  };

const readFile: Operation = (request) => {
  const file = fileFor(request, 'r');
  const since = host.now();
  if (file === undefined) return undefined;
  return (result) => {
    const bytes = bytesOf(result, encodingIn(at(request.args, 1)));
    if (bytes === undefined) return request.call.inputs;
    const start = file.advance(lengthOf(bytes));
    // What a pipe holds arrives while it is being read.
    const place = {
      at: start,
      isWhole: start === 0 || undefined,
      since: file.boundary === Boundary.File ? since : undefined,
    };
    return read(file.channel, file.boundary, request.call.derive(request.setup, file.setup), bytes, place);
  };
};

/** The offset into the buffer, the length and the position, which come one by one or as options. */
function rangeIn(args: unknown[]): unknown[] {
  const options = isView(at(args, 1)) ? at(args, 2) : at(args, 1);
  if (!isObject(options)) return [at(args, 2), at(args, 3), at(args, 4)];
  return [peekOwn(options, 'offset'), peekOwn(options, 'length'), peekOwn(options, 'position')];
}

const writePart: Operation = (request) => {
  const { args } = request;
  const file = openedAs(at(args, 0));
  const bytes = bytesOf(at(args, 1), at(args, 3));
  if (file === undefined || bytes === undefined) return undefined;
  if (typeof args[1] === 'string') return write(request, file, bytes, at(args, 2));
  const range = rangeIn(args);
  return write(request, file, rangeOf(bytes, numberOr(range[0], 0), numberOr(range[1], Infinity)), range[2]);
};

const readPart: Operation = ({ call, args, setup, data }) => {
  const file = openedAs(at(args, 0));
  if (file === undefined) return undefined;
  const range = rangeIn(args);
  return (result, given) => {
    const count = isObject(result) ? peekOwn(result, 'bytesRead') : result;
    const buffer = given ?? peekOwn(result, 'buffer') ?? args[1];
    const control = call.derive(join(setup, data), file.setup);
    if (!isTypedArray(buffer) || typeof count !== 'number') return guess(file.boundary, control);
    const offset = numberOr(range[0], 0);
    const bytes = rangeOf(bytesOf(buffer)!, offset, count);
    const origin = read(file.channel, file.boundary, control, bytes, { at: file.advance(count, range[2]) });
    const shadow = shadowOf(buffer);
    shadow.view!.write(offset, offset + count, origin);
    shadow.written = true;
    logRewrite(buffer);
    if (!isObject(result)) return origin;
    mark(result, 'bytesRead', origin);
    return control;
  };
};

const copy: Operation = ({ call, args, setup, data }) => {
  const from = channelOfPath(at(args, 0));
  const channel = channelOfPath(at(args, 1));
  if (from === undefined || channel === undefined) return undefined;
  const origin = call.derive(setup, data);
  noteLink({ type: 'copy', channel, from, time: host.now(), origin });
  return () => origin;
};

/** A file that is removed or emptied starts afresh. All else that the call does is still a guess, so it is declined. */
const empty: Operation = ({ call, args, setup }) => {
  if (numberOr(at(args, 1), 0) === 0) openPath(at(args, 0), 'w', call.step, setup);
  return undefined;
};

const open: Operation = ({ call, args, setup, data }) => {
  const origin = call.derive(setup, data);
  const file = openPath(at(args, 0), at(args, 1), call.step, origin);
  if (file === undefined) return undefined;
  return (opened) => {
    if (opened !== undefined) setOpened(opened, file);
    if (isObject(opened)) modelMethods(getPrototypeOf(opened), HANDLE_METHODS);
    return origin;
  };
};

function streamed(
  flag: string,
  link: (stream: unknown, file: OpenFile, options: unknown, setup: Origin) => void,
): Operation {
  return (request) => {
    const options = at(request.args, 1);
    const setup = request.call.derive(request.setup, request.data);
    const descriptor = peekOwn(options, 'fd') ?? undefined;
    const file = descriptor === undefined ? fileFor(request, peekOwn(options, 'flags') ?? flag) : openedAs(descriptor);
    if (file === undefined || peekOwn(options, 'fs') !== undefined) return undefined;
    file.position = numberOr(peekOwn(options, 'start'), file.position);
    return (stream) => (link(stream, file, options, join(setup, file.setup)), setup);
  };
}

const readStream = streamed('r', (stream, { channel, boundary, position }, _options, setup) =>
  linkReadable(stream, channel, boundary, setup, position),
);

const writeStream = streamed('w', (stream, file, options, setup) =>
  linkWritable(stream, {
    boundary: file.boundary,
    setup,
    encoding: encodingIn(options),
    commit: (prepared, length) => file.commit(prepared, length),
  }),
);

/** `count` says how many of the call's arguments belong to the operation. */
function begin(operation: Operation, call: Invocation, count: number): Outcome | undefined {
  const isMethod = isObject(call.receiver) && openedAs(call.receiver) !== undefined;
  const args = isMethod ? [call.receiver] : [];
  const origins: Origin[] = [];
  let data = 0;
  for (let i = 0; i < count; i++) {
    const argument = call.args[i];
    if (args.length === 1) data = call.origin(i);
    else append(origins, call.origin(i));
    if (args.length > 0 && isObject(argument) && !isView(argument)) append(origins, deepOrigin([argument]));
    append(args, argument);
  }
  const setup = call.derive(joinAll(origins));
  const outcome = operation({ call, args, setup, data });
  // An error comes from the file system.
  if (outcome !== undefined) call.inputs = guess(Boundary.File, call.step, setup);
  return outcome;
}

const synchronous =
  (operation: Operation): Model =>
  (call) =>
    begin(operation, call, call.args.length);

const promised =
  (operation: Operation): Model =>
  (call) => {
    const outcome = begin(operation, call, call.args.length);
    return outcome && settling(call, outcome, () => call.inputs);
  };

const withCallback =
  (operation: Operation): Model =>
  (call) => {
    const last = call.args.length - 1;
    const outcome = isCallable(call.args[last]) ? begin(operation, call, last) : undefined;
    if (outcome === undefined) return undefined;
    const callback = new Callback(call, last);
    const step = callback.control;
    call.replace(last, function (this: unknown, ...args: unknown[]) {
      const hasFailed = isObject(at(args, 0));
      const origin = hasFailed ? call.inputs : outcome(at(args, 1), at(args, 2));
      return callback.runWith(this, args, [hasFailed ? origin : presenceOf(origin), origin, step]);
    });
    return () => call.step;
  };

/** By their names, without `Sync`. */
const OPERATIONS: [names: string[], operation: Operation][] = [
  [['writeFile'], writeFile('w')],
  [['appendFile'], writeFile('a')],
  [['readFile'], readFile],
  [['write'], writePart],
  [['read'], readPart],
  [['copyFile', 'cp', 'rename', 'link'], copy],
  [['unlink', 'rm', 'truncate'], empty],
  [['open'], open],
  [
    ['mkdtemp'],
    ({ setup }) =>
      () =>
        setup,
  ],
];

/** @startup */
function modelsOf(form: (operation: Operation) => Model, suffix = ''): Models {
  return Object.fromEntries(
    OPERATIONS.flatMap(([names, operation]) =>
      names.map((name) => [name + suffix, behind(Boundary.File, form(operation))]),
    ),
  );
}

const STREAMS: Models = {
  createReadStream: behind(Boundary.File, synchronous(readStream)),
  createWriteStream: behind(Boundary.File, synchronous(writeStream)),
};
const PROMISED = modelsOf(promised);
const HANDLE_METHODS: Models = { ...PROMISED, ...STREAMS };

/** @startup */
export function modelFiles(): void {
  modelMethods(fs, { ...modelsOf(synchronous, 'Sync'), ...modelsOf(withCallback), ...STREAMS });
  whenLoaded('internal/fs/promises', () => {
    enterLatePart(promisesOf(fs), Boundary.File);
    modelMethods(promisesOf(fs), PROMISED);
  });
}
