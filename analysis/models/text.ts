// Strings, regular expressions and dates.
import type { Origin, StepId } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { extraOf, shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { append, getterOf, isDate, isRegExp } from '../intrinsics.ts';
import { derive, join } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import { isCallable, mark, pure, type Models } from './common.ts';

const isGlobal = getterOf<boolean>(RegExp.prototype, 'global');
const isSticky = getterOf<boolean>(RegExp.prototype, 'sticky');

/** A global or sticky pattern reads its `lastIndex`, and writes it. */
const matching: Model = (call) => () => {
  const pattern = call.receiver as RegExp;
  if (!isRegExp(pattern) || !(isGlobal(pattern) || isSticky(pattern)))
    return call.derive(call.origin(0), call.collected);
  const origin = call.derive(call.origin(0), originOf(pattern, 'lastIndex'));
  mark(pattern, 'lastIndex', origin);
  return origin;
};

/** The same for `exec` on a string, which runs no other code. */
export function matched(step: StepId, pattern: RegExp, text: Origin): Origin {
  if (!(isGlobal(pattern) || isSticky(pattern))) return derive(step, text);
  const origin = derive(step, text, originOf(pattern, 'lastIndex'));
  mark(pattern, 'lastIndex', origin);
  return origin;
}

export const regExpMethods: Models = { 'exec test': matching, toString: pure };

const replacing: Model = (call) => {
  if (!isCallable(call.args[1])) return isRegExp(call.args[0]) ? () => call.derive(call.originsFrom(0)) : pure(call);
  const callback = new Callback(call, 1);
  const match = call.derive(call.origin(0));
  let results = 0;
  call.replace(1, (...args: unknown[]) => {
    const origins: Origin[] = [];
    while (origins.length < args.length) append(origins, match);
    const text = callback.runWith(undefined, args, origins);
    results = join(results, frame.result);
    return text;
  });
  return () => call.derive(match, results);
};

export const stringMethods: Models = { 'replace replaceAll': replacing };

const timeOf = (call: Invocation): Origin => (isDate(call.receiver) ? extraOf(shadowOf(call.receiver)).state : 0);

export const readsDate: Model = (call) => () => call.derive(timeOf(call), call.originsFrom(0));

export const setsDate: Model = (call) => () => {
  const origin = call.derive(timeOf(call), call.originsFrom(0));
  const shadow = shadowOf(call.receiver as object);
  extraOf(shadow).state = origin;
  shadow.written = true;
  logRewrite(call.receiver as object);
  return origin;
};
