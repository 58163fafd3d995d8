// Array methods that hand elements to a callback.
import type { Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { lookUp } from '../heap/slots.ts';
import { append, isPlainArray, shielded, store } from '../intrinsics.ts';
import { handedOver, join, joinAll } from '../record/steps.ts';
import { isCallable, type Models } from './common.ts';
import { extentOf, fresh, itemOf, lengthOf, onList, setExtent, setItem, type List } from './lists.ts';

interface Visit {
  index: number;
  /** The origin of the element. */
  item: Origin;
  value: unknown;
  /** The origin of `value`, the callback's result. */
  result: Origin;
}

/** A model that sees each visit as it ends, and then the method's result. */
type Visitor = (call: Invocation, list: List) => { visit(visit: Visit): void; finish(result: never): Origin };

function visiting(visitor: Visitor): Model {
  return onList((call, list) => {
    if (!isCallable(call.args[0])) return undefined;
    const callback = new Callback(call, 0, call.origin(1));
    const { visit, finish } = visitor(call, list);
    const shadow = shadowOf(list);
    call.replace(0, function (this: unknown, ...args: unknown[]) {
      const index = args[1] as number;
      const item = handedOver(call.step, lookUp(shadow, index));
      const value = callback.run(this, args, item, call.step, call.step);
      visit({ index, item, value, result: frame.result });
      return value;
    });
    return finish;
  });
}

/** `some`, `every` and `find` go on until a result stops them: their answer depends on every result so far. */
function scanning(stopsAt: boolean, givesElement: boolean): Model {
  return visiting((call, list) => {
    let results = 0;
    let found: Visit | undefined;
    return {
      visit(visit) {
        results = join(results, visit.result);
        if (!!visit.value === stopsAt) found = visit;
      },
      finish: () => call.derive(results, found === undefined ? extentOf(list) : givesElement ? found.item : 0),
    };
  });
}

function reducing(backwards: boolean): Model {
  return onList((call, list, length) => {
    if (!isCallable(call.args[0])) return undefined;
    const callback = new Callback(call, 0);
    let total = call.args.length > 1 ? call.origins[1] : itemOf(list, backwards ? length - 1 : 0);
    call.replace(0, (...args: unknown[]) => {
      const item = handedOver(call.step, itemOf(list, args[2] as number));
      const value = callback.run(undefined, args, total, item, call.step, call.step);
      total = frame.result;
      return value;
    });
    return () => call.derive(total, extentOf(list));
  });
}

export const arrayCallbacks: Models = {
  forEach: visiting((call) => ({ visit() {}, finish: () => call.step })),
  map: visiting((call, list) => {
    const results: Origin[] = [];
    return {
      visit: ({ index, result }) => store(results, index, result),
      finish(result: List) {
        if (lengthOf(result) < 0) return call.derive(joinAll(results));
        for (let i = 0; i < results.length; i++) if (shielded(results)[i]) setItem(result, i, call.derive(results[i]));
        setExtent(result, call.derive(extentOf(list)));
        return call.step;
      },
    };
  }),
  // An element's new index depends on the verdicts before it as well as its own.
  filter: visiting((call, list) => {
    const kept: Origin[] = [];
    let verdicts = 0;
    return {
      visit({ item, value, result }) {
        verdicts = join(verdicts, result);
        if (value) append(kept, join(item, verdicts));
      },
      finish: (result: List) => fresh(call, result, kept, 0, join(verdicts, extentOf(list))),
    };
  }),
  flatMap: visiting((call, list) => {
    const origins: Origin[] = [];
    let extent = extentOf(list);
    return {
      visit({ value, result }) {
        extent = join(extent, isPlainArray(value) ? join(result, extentOf(value)) : result);
        if (!isPlainArray(value)) append(origins, result);
        else for (let i = 0; i < value.length; i++) if (i in value) append(origins, join(result, itemOf(value, i)));
      },
      finish: (result: List) =>
        origins.length === lengthOf(result)
          ? fresh(call, result, origins, 0, extent)
          : call.derive(joinAll(origins), extent),
    };
  }),
  'find findLast': scanning(true, true),
  'some findIndex findLastIndex': scanning(true, false),
  every: scanning(false, false),
  reduce: reducing(false),
  reduceRight: reducing(true),
};
