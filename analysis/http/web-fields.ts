// `Headers` and `FormData`, by the name of each field.
import { Boundary, presenceOf } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { Callback } from '../calls/callback.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { isObject, isPlainArray, iteratorKey, lowerCase, peek, peekOwn, SafeWeakMap } from '../intrinsics.ts';
import { isCallable, mark, type Models } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { join } from '../record/steps.ts';
import {
  addToAnyField,
  addToField,
  allFields,
  anyField,
  copyHeaders,
  fieldOf,
  removedFields,
  removeField,
  setField,
  wholeOrigin,
} from './fields.ts';

/** Gives the name under which a field is kept. */
type Naming = (name: string) => string;
type Part = 'entries' | 'keys' | 'values';

/** Those that traced code has seen from their start. Of any other, nothing is known. */
const followed = new SafeWeakMap<object, Naming>();
const iterators = new SafeWeakMap<object, { holder: object; naming: Naming; part: Part }>();
const asItIs: Naming = (name) => name;

export const followHeaders = (headers: object): void => void followed.set(headers, lowerCase);
export const followFormData = (form: object): void => void followed.set(form, asItIs);
export const isFormData = (value: unknown): value is object => isObject(value) && followed.get(value) === asItIs;

/** `name` is that in the first argument, if that is a string. */
function onFields(model: (call: Invocation, holder: object, name: string | undefined) => Finish | undefined): Model {
  return (call) => {
    const { receiver, args } = call;
    const naming = isObject(receiver) ? followed.get(receiver) : undefined;
    if (naming === undefined) return approximate(call, Boundary.Untraced);
    return model(call, receiver as object, typeof args[0] === 'string' ? naming(args[0]) : undefined);
  };
}

const changing = (change: typeof setField): Model =>
  onFields((call, holder, name) => () => {
    const origin = call.derive(wholeOrigin(call.args[1], call.originsFrom(0)), call.collected);
    if (name === undefined) addToAnyField(holder, origin);
    else change(holder, name, origin);
    return call.step;
  });

const getting = onFields(
  (call, holder, name) => () =>
    call.derive(name === undefined ? allFields(holder) : fieldOf(holder, name), call.origin(0)),
);

const next: Model = (call) => (result: IteratorResult<unknown>) => {
  const iteration = iterators.get(call.receiver as object);
  if (iteration === undefined) return call.step;
  const { holder, naming, part } = iteration;
  const { value } = result;
  const name = part === 'entries' ? peekOwn(value, 0) : part === 'keys' ? value : undefined;
  const origin = call.derive(typeof name === 'string' ? fieldOf(holder, naming(name)) : allFields(holder));
  if (result.done === true) mark(result, 'done', call.derive(join(anyField(holder), removedFields(holder))));
  else if (!isPlainArray(value)) mark(result, 'value', origin);
  else {
    mark(value, 0, presenceOf(origin));
    mark(value, 1, origin);
  }
  return call.step;
};

const iterating = (part: Part): Model =>
  onFields((call, holder) => (iterator: object) => {
    iterators.set(iterator, { holder, naming: followed.get(holder)!, part });
    modelClosure(peek(iterator, 'next'), next);
    // Untraced code that is given the iterator can reach the fields.
    addToAnyField(iterator, allFields(holder));
    return call.step;
  });

const forEach = onFields((call, holder) => {
  if (!isCallable(call.args[0])) return () => call.step;
  const callback = new Callback(call, 0, call.origin(1));
  call.replace(0, function (this: unknown, ...args: unknown[]) {
    const origin = call.derive(fieldOf(holder, followed.get(holder)!(args[1] as string)));
    return callback.run(this, args, origin, presenceOf(origin), call.self);
  });
  return () => call.step;
});

export const fieldMethods: Models = {
  set: changing(setField),
  append: changing(addToField),
  delete: changing(removeField),
  'get getAll has': getting,
  getSetCookie: onFields((call, holder) => () => call.derive(fieldOf(holder, 'set-cookie'))),
  entries: iterating('entries'),
  [iteratorKey]: iterating('entries'),
  keys: iterating('keys'),
  values: iterating('values'),
  forEach,
};

export const newHeaders: Model = (call) => (headers: object) => {
  followHeaders(headers);
  copyHeaders(headers, call.args[0], (origin) => call.derive(origin));
  return call.derive(call.origin(0), call.collected);
};

export const newFormData: Model = (call) => (form: object) => {
  followFormData(form);
  return call.step;
};
