// Everything that instrumented code can call, each under a global name of its own.
import { opaque } from '../calls/approximate.ts';
import { announce } from '../calls/assertions.ts';
import { call0, call1, call2, call3, call6, callN } from '../calls/call-probes.ts';
import { defineClass } from '../calls/callee.ts';
import { Coroutine } from '../calls/coroutine.ts';
import { AsyncCursor, iterate } from '../calls/cursor.ts';
import { callSuper, create, done } from '../calls/dispatch.ts';
import { collect, constructing, converted, converting, enter, leave, parameter } from '../calls/entry.ts';
import { caught, finalize, thrown } from '../calls/exceptions.ts';
import { argumentOrigin, frame } from '../calls/invocation.ts';
import { append, apply, construct, invoke, tail } from '../intrinsics.ts';
import { CALLEE, SHADOW, SLOTS, toFast } from '../natives.ts';
import { callWithAll, callWith0, callWith1, callWith2, currentFold, enterPackage } from '../packages/calls.ts';
import { LOADING } from '../packages/fold.ts';
import { loadingPackage } from '../packages/frameworks.ts';
import {
  handling,
  kept,
  merged,
  readKey,
  readName,
  replacing,
  returned,
  tested,
  throwing,
  writing,
} from '../packages/values.ts';
import { ended } from '../record/renewal.ts';
import {
  bare1,
  beginAccess,
  eliding,
  governed,
  join,
  joinAll,
  relay,
  step0,
  step1,
  step12,
  step2,
  step3,
  step6,
  stepN,
  wordsLogged,
} from '../record/steps.ts';
import { carry, decideTraced, tick } from '../steering/steer.ts';
import { exists } from './exists.ts';
import { element } from './jsx.ts';
import { commonModule, exporting, imported, importing, namespace } from './modules.ts';
import { watch, watchPath, watchStep } from './watch.ts';
import { mayEndTest } from './test-callback.ts';
import { awaitable } from './thenables.ts';
import * as access from './access.ts';
import * as literals from './literals.ts';

const table = {
  ...{ step0, step1, step2, step3, step6, step12, stepN, bare1, beginAccess, governed, join, joinAll },
  ...{ call0, call1, call2, call3, call6, callN, callSuper, create, done, defineClass, opaque, argumentOrigin },
  ...{ append, apply, construct, invoke, tail, iterate, caught, finalize, thrown, watch, watchPath, watchStep },
  announce,
  ended,
  now: wordsLogged,
  exists,
  element,
  tick,
  decide: decideTraced,
  carry,
  ...access,
  ...{ enter, converting, converted, parameter, collect, leave, constructing },
  ...{ loadingPackage, enterPackage, currentFold, callWith0, callWith1, callWith2, callWithAll, LOADING },
  ...{ merged, tested, handling, kept, replacing, writing, readName, readKey, returned, throwing },
  awaitable,
  mayEndTest,
  ...literals,
  ...{ commonModule, exporting, imported, importing, namespace },
  coroutine: Coroutine.start,
  iterateAsync: (...args: ConstructorParameters<typeof AsyncCursor>) =>
    new AsyncCursor(args[0], args[1], args[2], args[3]),
  frame,
  eliding,
  relay,
  SHADOW,
  CALLEE,
  SLOTS,
  /** Assigning a function to a key here makes V8 infer that key as its name in stack traces. */
  names: Object.create(null) as Record<string, unknown>,
};

export type Probe = keyof typeof table;

export const probes: typeof table = Object.freeze(toFast(table));
