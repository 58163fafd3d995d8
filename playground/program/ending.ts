// How a program ends: with nothing left to do, by `process.exit`, or by an error.
import { firstTracedFrame } from '../../analysis/disguise/stack.ts';
import { isObject, SafeInt32Array } from '../../analysis/intrinsics.ts';
import { abandonScopes, currentScope, root } from '../../runners/child/scopes.ts';
import type { End } from '../messages.ts';
import { inspect } from '../node/util.ts';
import { tell } from './client.ts';
import { emit, flushOutput, print, process } from './process.ts';
import { active } from './runtimes.ts';
import { mendStack } from './stacks.ts';

const { Memory } = WebAssembly;
const { wait } = Atomics;
const close = self.close.bind(self);
let isExiting = false;

/** No `finally` of the program's may run after this, so the worker sleeps until its frame ends it. */
export function halt(end: Omit<End, 'type'>): never {
  flushOutput();
  tell({ type: 'end', ...end });
  // On a page that is not isolated, only WebAssembly has memory that a worker can sleep on.
  const memory = new SafeInt32Array(new Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  for (;;) wait(memory, 0, 0);
}

function finish(): number {
  if (!isExiting) {
    isExiting = true;
    abandonScopes(process.exitCode ?? 0);
    emit('exit', process.exitCode ?? 0);
  }
  const code = +(process.exitCode ?? 0);
  if (code !== 0) root.fail({ message: `The process exited with code ${code}`, reason: 'exit' });
  active().finish();
  return code;
}

export function exit(code?: number): never {
  if (code !== undefined) process.exitCode = code;
  return halt({ exitCode: finish() });
}

/** With none of the program's code on the stack, the worker can simply close. */
export function end(): void {
  const exitCode = finish();
  flushOutput();
  tell({ type: 'end', exitCode });
  close();
}

export function crash(error: unknown): void {
  if (emit('uncaughtException', error)) return;
  mendStack(error);
  const frame = isObject(error) ? firstTracedFrame(error) : undefined;
  active().tracer?.noteUncaught(error, frame && [frame.source, frame.line]);
  currentScope().fail({ error });
  print('stderr', `${typeof error === 'string' ? error : inspect(error)}\n`);
  exit(1);
}
