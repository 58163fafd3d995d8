// The objects of a DOM that hold values by name: `localStorage`, `sessionStorage`, and the `FormData` of a form.
import type { Origin } from '../../trace/format.ts';
import type { Model } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { SafeMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { nodeOf } from './nodes.ts';
import { adoptPart, type Part } from './parts.ts';
import { read } from './reading.ts';

/** `otherwise` explains a name that has no entry. */
function holderOf(entries: SafeMap<unknown, Origin>, otherwise: Origin): Part {
  const originOf = (name: unknown): Origin => entries.get(name) ?? otherwise;
  const contents = (): Origin => {
    let all = otherwise;
    entries.forEach((origin) => (all = join(all, origin)));
    return all;
  };
  const getting: Model = (call) => () => {
    // A spy on `setItem` calls the real one unseen.
    const { clobber } = shadowOf(call.receiver as object);
    return call.derive(call.origin(0), join(originOf(call.args[0]), clobber));
  };
  const setting =
    (adds: boolean): Model =>
    (call) =>
    () => {
      entries.set(call.args[0], join(call.contents, adds ? originOf(call.args[0]) : 0));
      return call.step;
    };
  const clearing: Model = (call) => () => {
    entries.clear();
    return (otherwise = call.derive(0));
  };
  const methods = new SafeMap<string, Model>();
  methods.set('getItem', getting).set('get', getting).set('getAll', getting).set('has', getting);
  methods.set('setItem', setting(false)).set('set', setting(false)).set('append', setting(true));
  methods.set('removeItem', setting(false)).set('delete', setting(false)).set('clear', clearing);
  return {
    methods,
    contents,
    originOf: (key) => (key === 'length' ? contents() : methods.has(key as string) ? 0 : originOf(key)),
    assign: (key, origin) => entries.set(key, origin),
  };
}

export const newStorage = (): Part => holderOf(new SafeMap(), 0);

export const newFormData: Model = (call) => (data: unknown) => {
  const entries = new SafeMap<unknown, Origin>();
  const form = nodeOf(call.args[0]);
  const nodes = form?.subtree() ?? [];
  const names = read();
  for (let i = 0; i < nodes.length; i++) {
    const name = nodes[i].attributeValue('name');
    if (nodes[i].field === undefined || nodes[i].name === 'option') continue;
    names.attribute(nodes[i], 'name');
    const field = read()
      .field(nodes[i], 'value')
      .field(nodes[i], 'checked')
      .attribute(nodes[i], 'name')
      .inherited(nodes[i], 'disabled');
    entries.set(name, call.derive(field.origin, entries.get(name)));
  }
  adoptPart(data, () => holderOf(entries, call.derive(call.origin(0), names.origin)));
  return call.step;
};
