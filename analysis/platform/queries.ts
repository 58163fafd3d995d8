// `node:querystring`. A query that `parse` gets unchanged from `stringify` is followed by key, as JSON is by path.
import { Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import type { Model } from '../calls/invocation.ts';
import { normalKey } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { isObject, isProxy, keys, peekOwn, SafeMap } from '../intrinsics.ts';
import { deepOrigin, mark, pure, type Models } from '../models/common.ts';
import { carried } from '../models/json.ts';
import { bare1, join, syntheticHeader } from '../record/steps.ts';

const MOST_QUERIES = 64;

const written = new SafeMap<unknown, { step: StepId; fields: SafeMap<string, Origin> }>();

const stringify: Model = (call) => {
  const object = call.args[0];
  if (!isObject(object) || isProxy(object) || call.args.length > 1) return pure(call);
  return (text: string) => {
    const all = join(deepOrigin([object]), call.collected);
    const fields = new SafeMap<string, Origin>();
    const names = keys(object);
    for (let i = 0; i < names.length; i++) {
      const own = join(originOf(object, normalKey(names[i])), deepOrigin([peekOwn(object, names[i])]));
      fields.set(names[i], join(own, call.collected));
    }
    const step = bare1(syntheticHeader(Synthetic.Serialized, 1), call.inputs, all);
    if (written.size >= MOST_QUERIES) written.clear();
    written.set(text, { step, fields });
    return step;
  };
};

const parse: Model = (call) => {
  const known = call.args.length === 1 ? written.get(call.args[0]) : undefined;
  if (known === undefined) return pure(call);
  return (copy: object) => {
    known.fields.forEach((origin, name) => mark(copy, normalKey(name), call.derive(origin)));
    return call.derive(carried(call.origin(0), known.step));
  };
};

export const queryFunctions: Models = { stringify, parse, 'escape unescape': pure };
