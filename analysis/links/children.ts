// Child processes, as their parent sees them: arguments and input go in, and output and an exit code come out.
import { promisify } from 'node:util';
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { thrown } from '../calls/exceptions.ts';
import { frame, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import {
  apply,
  hasOwn,
  isNativeError,
  isObject,
  isPlainArray,
  isProxy,
  keys,
  peekOwn,
  SafeWeakMap,
  some,
} from '../intrinsics.ts';
import { isCallable, mark } from '../models/common.ts';
import { modelFunction, modelMethods } from '../models/registry.ts';
import type { Emission } from '../platform/emissions.ts';
import { withBytes } from '../platform/chunks.ts';
import { guess, join } from '../record/steps.ts';
import { behind } from './behind.ts';
import { bytesOf } from './buffers.ts';
import { prepareWrite, read, type Write } from './bytes.ts';
import { argumentChannel, pipeChannel, type ChildName } from './child-names.ts';
import { endingOf } from './endings.ts';
import { linkMessages } from './ipc.ts';
import { prepareSend } from './messages.ts';
import { digestOf, freshName } from './notes.ts';
import { sideOf } from './ports.ts';
import { settling } from './settling.ts';
import { linkReadable, linkWritable } from './streams.ts';
import { sendVariables } from './variables.ts';

const { custom } = promisify;
const OUTPUTS = ['stdout', 'stderr'];
const STATES = ['exitCode', 'signalCode', 'killed', 'connected'];

const starting = new SafeWeakMap<Invocation, Child>();
const children = new SafeWeakMap<object, Child>();

function optionsOf({ args }: Invocation): object | undefined {
  for (let i = 1; i < args.length; i++)
    if (typeof args[i] === 'object' && isObject(args[i]) && !isPlainArray(args[i])) return args[i] as object;
  return undefined;
}

class Child implements ChildName {
  readonly name = freshName();
  readonly isShell: boolean;
  readonly variables: string[];
  /** The call, with all that it was given. Any of that may bear on what the child does. */
  readonly setup: Origin;
  readonly #options: object | undefined;

  constructor(call: Invocation, usesShell: boolean) {
    this.#options = optionsOf(call);
    this.isShell = usesShell || !!peekOwn(this.#options, 'shell');
    this.setup = call.derive(call.contents);
    this.#sendArguments(call);
    this.variables = sendVariables(call, this.name, this.#options);
    const input = peekOwn(this.#options, 'input');
    const bytes = bytesOf(input, this.#encoding);
    const origin = bytes === undefined ? 0 : withBytes(input, originOf(this.#options, 'input'));
    if (bytes !== undefined) prepareWrite(Boundary.Process, call.step, bytes, origin)(pipeChannel(this.name, 0));
    // An error comes from outside.
    call.inputs = guess(Boundary.Process, this.setup);
    starting.set(call, this);
  }

  get #encoding(): unknown {
    return peekOwn(this.#options, 'encoding');
  }

  #sendArguments(call: Invocation): void {
    const send = (fromEnd: number, origin: Origin, digest?: number): void =>
      prepareSend(Boundary.Process, call.step, [origin], { digest, isStanding: true })(argumentChannel(this, fromEnd));
    if (this.isShell) return send(0, this.setup);
    const list = isPlainArray(call.args[1]) ? call.args[1] : [];
    for (let i = 0; i < list.length; i++) {
      const value = peekOwn(list, i);
      send(
        list.length - i,
        join(call.origin(1), originOf(list, i)),
        typeof value === 'string' ? digestOf(value) : undefined,
      );
    }
  }

  /** The origin of all that the child has written to standard output (1) or standard error (2). */
  output(descriptor: number, data: unknown): Origin {
    const bytes = bytesOf(data, this.#encoding);
    if (bytes === undefined) return guess(Boundary.Process, this.setup);
    return read(pipeChannel(this.name, descriptor), Boundary.Process, this.setup, bytes, { at: 0, isWhole: true });
  }

  exitCode(code: unknown): Origin {
    return endingOf(this.name, Boundary.Process, this.setup, code);
  }

  /** Gives the properties of a result or an error their origins, and returns its own. */
  describe(result: unknown): Origin {
    if (!isObject(result)) return guess(Boundary.Process, this.setup);
    const names = keys(result);
    const unknown = guess(Boundary.Process, this.setup);
    for (let i = 0; i < names.length; i++) mark(result, names[i], unknown);
    const list = peekOwn(result, 'output');
    for (let i = 0; i < OUTPUTS.length; i++) {
      if (!hasOwn(result, OUTPUTS[i])) continue;
      const origin = this.output(i + 1, peekOwn(result, OUTPUTS[i]));
      mark(result, OUTPUTS[i], origin);
      if (isPlainArray(list)) mark(list, i + 1, origin);
    }
    if (isPlainArray(list)) mark(result, 'output', this.setup);
    const key = hasOwn(result, 'status') ? 'status' : 'code';
    if (hasOwn(result, key)) mark(result, key, this.exitCode(peekOwn(result, key)));
    if (!isNativeError(result)) return this.setup;
    mark(result, 'message', originOf(result, 'stderr') || unknown);
    return originOf(result, key) || unknown;
  }

  /** For a ChildProcess, whose output comes later. */
  adopt(child: unknown): void {
    if (!isObject(child)) return;
    const { name, setup } = this;
    children.set(child, this);
    for (let i = 0; i < OUTPUTS.length; i++)
      linkReadable(peekOwn(child, OUTPUTS[i]), pipeChannel(name, i + 1), Boundary.Process, setup);
    const commit = (write: Write): void => write(pipeChannel(name, 0));
    linkWritable(peekOwn(child, 'stdin'), { boundary: Boundary.Process, setup, commit });
    linkMessages(child, sideOf(name, 'parent'), peekOwn(this.#options, 'serialization') !== 'advanced', setup);
    // Node changes these by itself.
    const unknown = guess(Boundary.Process, setup);
    for (let i = 0; i < STATES.length; i++) mark(child, STATES[i], unknown);
  }
}

/** What the process that is being started is to be told, if a modelled call is starting it. */
export const childStarting = (): ChildName | undefined => frame.invocation && starting.get(frame.invocation);

export function explainExit(emitter: object, event: unknown, args: unknown[]): Emission | undefined {
  const child = event === 'exit' || event === 'close' ? children.get(emitter) : undefined;
  if (child === undefined) return undefined;
  const code = child.exitCode(args[0]);
  mark(emitter, 'exitCode', code);
  return { cause: child.setup, origins: [code, code] };
}

function startingChild(usesShell: boolean, model: (call: Invocation, child: Child) => Finish): Model {
  return behind(Boundary.Process, (call) =>
    some(call.args, isProxy) ? undefined : model(call, new Child(call, usesShell)),
  );
}

const spawn = startingChild(false, (_call, child) => (made) => (child.adopt(made), child.setup));
const spawnSync = startingChild(false, (_call, child) => (result) => child.describe(result));

const execSync = (usesShell: boolean): Model =>
  startingChild(usesShell, (call, child) => {
    const { callee, receiver, args } = call;
    call.target = (): unknown => {
      try {
        return apply(callee, receiver, args);
      } catch (error) {
        throw thrown(child.describe(error), error);
      }
    };
    return (output) => child.output(1, output);
  });

const exec = (usesShell: boolean): Model =>
  startingChild(usesShell, (call, child) => {
    const last = call.args.length - 1;
    const callback = isCallable(call.args[last]) ? new Callback(call, last) : undefined;
    if (callback !== undefined)
      call.replace(last, function (this: unknown, ...args: unknown[]) {
        const output = child.output(1, args[1]);
        const failure = args[0] === null ? presenceOf(output) : child.describe(args[0]);
        return callback.runWith(this, args, [failure, output, child.output(2, args[2])]);
      });
    return (made) => (child.adopt(made), child.setup);
  });

const execPromised = (usesShell: boolean): Model =>
  startingChild(usesShell, (call, child) => (promise) => {
    child.adopt(peekOwn(promise, 'child'));
    const describe = (result: unknown): Origin => child.describe(result);
    return settling(call, describe, describe)(promise);
  });

export function modelChildren(exports: object): void {
  modelMethods(exports, {
    'spawn fork': spawn,
    spawnSync,
    exec: exec(true),
    execFile: exec(false),
    execSync: execSync(true),
    execFileSync: execSync(false),
  });
  modelFunction(peekOwn(peekOwn(exports, 'exec'), custom), execPromised(true));
  modelFunction(peekOwn(peekOwn(exports, 'execFile'), custom), execPromised(false));
}
