// Makes `Math.random` and `Date` give the same values in every run.
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import { charCodeAt, construct, trunc, uncurry } from '../../analysis/intrinsics.ts';
import { settings } from './client.ts';

/** Time passes only by timers, and by this much when a clock is read, so that a loop which waits for it ends. */
const MS_PER_READING = 1 / 1024;
const { imul } = Math;
const dateText = uncurry(Date.prototype.toString);
const { pins } = settings;

let state = 0;
let aside = 0;
/** In milliseconds since the run began. */
export const clock = { elapsed: 0 };

/** Each test and thread has a sequence of its own, which does not depend on what ran before. */
function reseed(name: string): void {
  state = pins!.seed;
  for (let i = 0; i < name.length; i++) state = imul(state ^ charCodeAt(name, i), 0x01000193);
}

/** A Weyl sequence, through the finaliser of MurmurHash3. */
function nextBits(): number {
  state = (state + 0x9e3779b9) | 0;
  let bits = imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

export const readClock = (): number => (clock.elapsed += MS_PER_READING);
const now = (): number => pins!.epoch! + trunc(readClock());

export function startTest(key: string): void {
  if (pins === undefined) return;
  reseed(key);
  clock.elapsed = trunc(clock.elapsed) + 1;
}

/** `work` draws its random numbers from a sequence of its own, and leaves that of the tests as it is. */
export function keepingSequence<T>(work: () => T): T {
  const before = state;
  state = aside;
  try {
    return work();
  } finally {
    aside = state;
    state = before;
  }
}

function pinDate(realm: typeof globalThis): void {
  const Real = realm.Date;
  function Pinned(...args: unknown[]): unknown {
    return new.target ? construct(Real, args.length > 0 ? args : [now()], new.target) : dateText(new Real(now()));
  }
  replaceMethod(Real, 'now', () => now());
  Object.defineProperties(Pinned, Object.getOwnPropertyDescriptors(Real));
  replaceMethod(realm, 'Date', Pinned as never);
  Real.prototype.constructor = Pinned;
}

/** @startup */
export function pinRealm(realm: typeof globalThis): void {
  if (pins === undefined) return;
  replaceMethod(realm.Math, 'random', () => ((nextBits() >>> 11) * 2 ** 32 + nextBits()) / 2 ** 53);
  if (pins.epoch !== undefined) pinDate(realm);
}

/** Starts a run. */
export function rewindPins(thread: string): void {
  clock.elapsed = 0;
  if (pins !== undefined) reseed(thread);
}
