// A process that traced code has started, as it sees its parent.
import { Boundary, type Origin } from '../../trace/format.ts';
import { calleeOf } from '../calls/callee.ts';
import { frame } from '../calls/invocation.ts';
import { replaceMethod } from '../disguise/function-text.ts';
import { apply, type AnyFunction } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { printing } from '../models/node.ts';
import { join } from '../record/steps.ts';
import { argumentChannel, type Parentage } from './child-names.ts';
import { reportEndingTo } from './endings.ts';
import { linkMessages } from './ipc.ts';
import { receive } from './messages.ts';
import { digestOf } from './notes.ts';
import { sideOf } from './ports.ts';
import { linkReadable, linkWritable } from './streams.ts';

/** The console writes a text that it has made of all its arguments. */
function printed(origin: Origin): Origin {
  const call = frame.invocation;
  const isPrinting = typeof call?.callee === 'function' && calleeOf(call.callee).model === printing;
  return isPrinting ? join(call.contents, call.collectedSoFar) : origin;
}

/**
 * Node makes each of these streams when it is first read, and to make one changes how its file behaves.
 * So this waits for the program to read it.
 * @startup
 */
function whenMade(name: 'stdin' | 'stdout' | 'stderr', adopt: (stream: unknown) => void): void {
  const property = Object.getOwnPropertyDescriptor(process, name) as { get: AnyFunction };
  const { get } = property;
  let isMade = false;
  replaceMethod(property, 'get', function (this: unknown) {
    const stream: unknown = apply(get, this, []);
    if (!isMade) adopt(stream);
    isMade = true;
    return stream;
  });
  Object.defineProperty(process, name, property);
}

/** @startup */
export function joinParent(parentage: Parentage): void {
  const { name, isJson, pipes } = parentage;
  const { argv } = process;
  reportEndingTo(name);
  linkMessages(process, sideOf(name, 'child'), isJson, 0);
  for (let i = 2; i < argv.length; i++) {
    const channel = argumentChannel(parentage, argv.length - i);
    mark(argv, i, receive(channel, Boundary.Process, 0, 0, { digest: digestOf(argv[i]) })[0]);
  }
  const [input, ...outputs] = pipes;
  if (input !== null) whenMade('stdin', (stream) => linkReadable(stream, input, Boundary.Process, 0));
  outputs.forEach((channel, i) => {
    if (channel === null) return;
    whenMade(i === 0 ? 'stdout' : 'stderr', (stream) =>
      linkWritable(stream, {
        boundary: Boundary.Process,
        setup: 0,
        explain: printed,
        commit: (write) => write(channel),
      }),
    );
  });
}
