// Runs each path of the probes that V8 inlines, before the program starts. Else V8 would compile their callers without
// the paths that have yet to run, such as all those for when values have ended, and later compile them again.
import { UNWRITTEN } from '../../trace/format.ts';
import { call0, call1, call2, call3, call6 } from '../calls/call-probes.ts';
import { Callee } from '../calls/callee.ts';
import { done } from '../calls/dispatch.ts';
import { pass } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { ended } from '../record/renewal.ts';
import {
  bare1,
  bare2,
  beginAccess,
  rehearse,
  relay,
  step0,
  step1,
  step12,
  step2,
  step3,
  step6,
} from '../record/steps.ts';
import { slotAt, wroteAt } from './access.ts';

/** V8 starts to take notes on a function only after some calls. */
const ROUNDS = 12;
const LONG_AGO = -(2 ** 30);

function makeSteps(): void {
  step0(0, 0, 0);
  step1(0, 0, 0, 0);
  step2(0, 0, 0, 0, 0);
  step3(0, 0, 0, 0, 0, 0);
  step6(0, 0, 0, 0, 0, 0, 0, 0, 0);
  step12(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  relay(0, 0, 0, 0);
  bare1(0, 0, 0);
  bare2(0, 0, 0, 0);
  ended(0, LONG_AGO);
}

function makeCalls(known: Callee): void {
  call0(0, 0, 0, 0, undefined, known, undefined);
  call1(0, 0, 0, 0, undefined, known, undefined, 0, 0, 0);
  call2(0, 0, 0, 0, undefined, known, undefined, 0, 0, 0, 0, 0);
  call3(0, 0, 0, 0, undefined, known, undefined, 0, 0, 0, 0, 0, 0, 0);
  call6(0, 0, 0, 0, undefined, known, undefined, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0);
  done(undefined, 0);
  done(UNWRITTEN, 0);
  done(0, 0);
  pass(0, 0, 0, 0);
}

function useElements(): void {
  const list: unknown[] = [];
  const shadow = shadowOf(list);
  shadow.elements = [];
  for (let i = 0; i < 4; i++) wroteAt(beginAccess(UNWRITTEN), list, i % 2 === 0 ? i : 0, 0, shadow);
  slotAt(shadow, 1);
}

/** @startup */
export function warmUp(): void {
  const traced = Object.assign(new Callee(), { direct: 1 });
  for (let round = 0; round < ROUNDS; round++) {
    rehearse(() => {
      makeSteps();
      makeCalls(traced);
      useElements();
    });
  }
}
