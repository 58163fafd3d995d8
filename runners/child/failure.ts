// Puts a failure into words while its error is at hand.
import util from 'node:util';
import { isObject, replace } from '../../analysis/intrinsics.ts';
import type { Failure } from '../../trace/test-notes.ts';
import { inProject } from './client.ts';
import { reviewEnvironment, withoutSecrets } from './environment.ts';

/** What a runner says about a failure. Leave `error` out if nothing was thrown: `undefined` can be. */
export interface Report {
  error?: unknown;
  message?: string;
  reason?: Failure['reason'];
}

const { inspect, stripVTControlCharacters } = util;
const { Error } = globalThis;

const LONGEST_MESSAGE = 2000;
const MOST_CAUSES = 8;
const FRAMES = 50;

export const show = (value: unknown): string =>
  inspect(value, { depth: 2, breakLength: Infinity, compact: true, maxArrayLength: 10, customInspect: false });

function messageOf(error: unknown): string {
  const { name, message } = (isObject(error) ? error : {}) as Partial<Error>;
  if (typeof message !== 'string') return typeof error === 'string' ? error : show(error);
  return typeof name === 'string' ? `${name}: ${message}` : message;
}

function stackOf(error: unknown, depth = 0): string | undefined {
  if (!isObject(error) || depth > MOST_CAUSES) return undefined;
  const { stack, cause } = error as Error;
  const below = stackOf(cause, depth + 1);
  return typeof stack !== 'string' ? below : below === undefined ? stack : `${stack}\nCaused by: ${below}`;
}

/** A runner's own frames would use up the usual ten. */
export function stackHere(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = FRAMES;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return typeof stack === 'string' ? stack : '';
}

/** A stack repeats the message. The paths in its frames must stay whole, whatever they have in common with a variable. */
function stackWithoutSecrets(stack: string): string {
  return replace(/^(?!\s+at ).+/gm, stack, (line) => {
    const plain = stripVTControlCharacters(line);
    const kept = withoutSecrets(plain);
    return kept === plain ? line : kept;
  });
}

export function describeFailure(report: Report): Failure {
  const { error, reason } = report;
  try {
    reviewEnvironment();
    const message = withoutSecrets(stripVTControlCharacters(report.message ?? messageOf(error)), LONGEST_MESSAGE);
    const stack = stackOf(error) ?? (reason === undefined ? stackHere() : '');
    return { message: inProject(message), stack: inProject(stackWithoutSecrets(stack)), reason };
  } catch {
    return { message: 'An error that cannot be read', stack: '', reason };
  }
}
