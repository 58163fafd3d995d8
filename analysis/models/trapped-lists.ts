// Array methods on a proxy whose traps are traced. The traps do all reading and writing, so the method only passes
// their results on.
import { Callback } from '../calls/callback.ts';
import { calleeAt, calleeOf } from '../calls/callee.ts';
import { frame, passBlanket, type Model } from '../calls/invocation.ts';
import { isTrapped, passToTrap } from '../calls/traps.ts';
import { includes, isObject, peekOwn, split, toText } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { deepOrigin, isCallable } from './common.ts';

const names = (text: string): string[] => split(text, ' ');
const CHANGES = names('push pop shift unshift splice reverse fill copyWithin sort');
/** Their callback gets the item that was read just before. */
const VISITS = names('forEach map filter find findIndex findLast findLastIndex some every');
const COMBINES = names('reduce reduceRight sort toSorted');
const LOOKS_INSIDE = names('concat flat join toString toLocaleString sort toSorted');

export const throughTraps: Model = (call) => {
  const { receiver, args } = call;
  const name = toText(peekOwn(call.callee, 'name'));
  if (!isObject(receiver) || !isTrapped(receiver, 'get') || name === 'flatMap') return undefined;
  if (includes(CHANGES, name) && !isTrapped(receiver, 'set')) return undefined;
  const callback = isCallable(args[0]) && (includes(VISITS, name) || includes(COMBINES, name)) ? args[0] : undefined;
  if (callback !== undefined && calleeOf(callback).tag === 0) return undefined;
  const control = callback === undefined ? call.step : new Callback(call, 0).control;
  const given = includes(LOOKS_INSIDE, name) ? join(call.contents, deepOrigin([receiver])) : call.inputs;
  let pushed = 0;
  call.onEnter = (tag) => {
    const { trap } = calleeAt(tag);
    if (trap === 'reading') return passToTrap(call.step, call.step);
    const item = name === 'push' ? call.origin(pushed++) : given;
    const passed = call.derive(item, includes(VISITS, name) ? frame.result : call.collectedSoFar);
    if (trap === 'writing') passToTrap(call.step, call.derive(call.collectedSoFar), passed);
    else passBlanket(control, passed);
  };
  return () => call.derive(given, call.collected);
};
