// Objects that stand for many values in a comparison, such as `expect.any(Number)`.
import { classNameOf } from '../calls/names.ts';
import { isObject, isProxy, peek, peekOwn } from '../intrinsics.ts';

const BOXES = { __proto__: null, string: 'String', number: 'Number', boolean: 'Boolean', function: 'Function' };

/** Of Jest, Vitest, Jasmine or sinon. */
export const isMatcher = (value: unknown): value is object =>
  isObject(value) &&
  !isProxy(value) &&
  (typeof peek(value, 'asymmetricMatch') === 'function' ||
    (typeof peek(value, 'test') === 'function' && typeof peek(value, 'message') === 'string'));

/** Whether a matcher is sure to accept a value. To ask the matcher itself could run the program's code. */
export function accepts(matcher: unknown, value: unknown): boolean {
  if (!isMatcher(matcher) || peekOwn(matcher, 'inverse') === true) return false;
  if (classNameOf(matcher) === 'Anything') return value !== undefined && value !== null;
  if (classNameOf(matcher) !== 'Any') return false;
  const type = peekOwn(peekOwn(matcher, 'sample') ?? peekOwn(matcher, 'expectedObject'), 'name');
  return type === (BOXES[typeof value as keyof typeof BOXES] ?? (isObject(value) && classNameOf(value)));
}

/** The properties that `objectContaining` asks for. */
export function sampleOf(matcher: unknown): unknown {
  const isPartial =
    isMatcher(matcher) && classNameOf(matcher) === 'ObjectContaining' && peekOwn(matcher, 'inverse') !== true;
  return isPartial ? peekOwn(matcher, 'sample') : undefined;
}
