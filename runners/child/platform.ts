// Gives each realm's tracer its way to Node's own objects, which all the realms of a thread share.
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import { apply, realm, SafeMap, type AnyFunction } from '../../analysis/intrinsics.ts';
import type { Platform, Tap } from '../../analysis/platform/platform.ts';

type Taps = SafeMap<AnyFunction, Tap>;

const { getBuiltinModule, moduleLoadList } = process as typeof process & { moduleLoadList: string[] };
/** Each method is wrapped once, however many realms and prototypes want it. A wrapper is its own entry too. */
const wrappers = new SafeMap<AnyFunction, AnyFunction>();
let ofThread: Taps | undefined;
let active: Taps;
let isThreadServing = false;

function wrap(original: AnyFunction): AnyFunction {
  const wrapper = function (this: object, ...args: unknown[]): unknown {
    const tap = active.get(wrapper);
    const next = isThreadServing && active !== ofThread ? underThread : original;
    return tap === undefined ? apply(next, this, args) : tap(next, this, args);
  };
  function underThread(this: object, ...args: unknown[]): unknown {
    const tap = ofThread!.get(wrapper);
    return tap === undefined ? apply(original, this, args) : tap(original, this, args);
  }
  wrappers.set(original, wrapper).set(wrapper, wrapper);
  return wrapper;
}

/** The first is for the thread's own realm. The taps of a later one take over until `leavePlatform`. */
export function createPlatform(): Platform {
  const taps: Taps = (active = new SafeMap());
  ofThread ??= taps;
  return {
    global: realm,
    loaded: moduleLoadList,
    load: getBuiltinModule,
    keepTapping: () => void (isThreadServing ||= taps === ofThread),
    tap(owner, key, tap) {
      const methods = owner as Record<PropertyKey, AnyFunction>;
      const wrapper = wrappers.get(methods[key]) ?? wrap(methods[key]);
      if (methods[key] !== wrapper) replaceMethod(methods, key, wrapper);
      taps.set(wrapper, tap);
    },
  };
}

export function leavePlatform(): void {
  active = ofThread!;
}
