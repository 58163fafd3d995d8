// The environment variables that a program sets for its child. Their names reach the child, and stay out of the notes.
import { Boundary, type Origin } from '../../trace/format.ts';
import type { Invocation } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { append, isObject, isProxy, keys, peekOwn, realProcess } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { isKnown } from '../packages/fold.ts';
import { join } from '../record/steps.ts';
import type { ChildName } from './child-names.ts';
import { prepareSend, receive } from './messages.ts';

/** Both ends have one list of names, so their origins are paired by position. */
const ALIKE = { digest: 0 };

const channelOf = (child: string): string => `${child} variables`;

/** Gives the names of those that the child does not merely inherit from whatever has started the run. */
export function sendVariables(call: Invocation, child: string, options: object | undefined): string[] {
  const own = peekOwn(realProcess, 'env');
  const given = peekOwn(options, 'env') ?? own;
  const all = isObject(given) && !isProxy(given) ? keys(given) : [];
  const names: string[] = [];
  const origins: Origin[] = [0];
  for (let i = 0; i < all.length; i++) {
    const name = all[i];
    if (peekOwn(given, name) === peekOwn(own, name) && !isKnown(originOf(own, name))) continue;
    append(names, name);
    append(origins, join(originOf(options, 'env'), originOf(given, name)));
  }
  if (names.length > 0)
    prepareSend(Boundary.Process, call.step, origins, { ...ALIKE, isStanding: true })(channelOf(child));
  return names;
}

/** @startup */
export function receiveVariables({ name, variables }: ChildName): void {
  if (variables.length === 0) return;
  const steps = receive(channelOf(name), Boundary.Process, 0, variables.length, ALIKE);
  variables.forEach((variable, i) => mark(process.env, variable, steps[i + 1]));
}
