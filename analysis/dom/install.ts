// The DOM of jsdom and happy-dom, which are not traced. Each window has classes of its own, so nothing is modelled
// beforehand: an object is recognised when traced code first touches it, and a method by its receiver and its name.
import { isSpy } from '../calls/boundaries.ts';
import type { Callee } from '../calls/callee.ts';
import { fallBackOn } from '../calls/dispatch.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { unboundNameOf } from '../calls/names.ts';
import { findForwardersWith, type Forwarder } from '../heap/shadow.ts';
import {
  functionText,
  indexOf,
  isObject,
  isPlainArray,
  isProxy,
  peekOwn,
  SafeMap,
  type AnyFunction,
} from '../intrinsics.ts';
import { pure, shallow } from '../models/common.ts';
import { calleeWith } from '../models/registry.ts';
import { classOf, classOfPrototype } from './classes.ts';
import { eventModel, forwarderOfEvent, listening, newEvent, sending } from './events.ts';
import { computingStyle, creating, methodModel } from './methods.ts';
import { nodeOf } from './nodes.ts';
import { adoptPart, partModel } from './parts.ts';
import { forwarderOf } from './properties.ts';
import { newFormData, newStorage } from './storage.ts';
import { testingLibraryModel } from './testing-library.ts';

/** These need no node as their receiver. A window has most of them, and is often the global object. */
const OF_ANY_RECEIVER = new SafeMap<string, Model>()
  .set('addEventListener', listening)
  .set('removeEventListener', shallow)
  .set('dispatchEvent', sending)
  .set('getComputedStyle', computingStyle)
  .set('createContextualFragment', creating);

/** Vite's plug-in for Vue gives each component its `render` through a helper that is in no file, and so is not traced. */
const isExportOfVue = ({ callee, args }: Invocation): boolean =>
  args.length === 2 &&
  isPlainArray(args[1]) &&
  !isProxy(callee) &&
  indexOf(functionText(callee), 'sfc.__vccOpts || sfc') >= 0;

/** For a callee that is not traced, and has no model of its own. */
function domModel(call: Invocation): Model | undefined {
  const { callee, receiver } = call;
  if (isSpy(callee)) return undefined;
  const method = unboundNameOf(callee);
  const node = nodeOf(receiver);
  if (node !== undefined) return methodModel(node, method) ?? OF_ANY_RECEIVER.get(method);
  if (isObject(receiver) && classOf(receiver) === 'event') return eventModel(method);
  if (isExportOfVue(call)) return () => () => call.derive(call.origin(0));
  return partModel(receiver, method) ?? OF_ANY_RECEIVER.get(method) ?? testingLibraryModel(call);
}

/** The scripts of a page are not traced. */
const newWindow: Model = (call) => (peekOwn(call.args[1], 'runScripts') === undefined ? pure(call) : undefined);

const CONSTRUCTORS = new SafeMap<unknown, Callee>()
  .set('event', calleeWith(newEvent))
  .set('form data', calleeWith(newFormData))
  .set('window', calleeWith(newWindow));

export const domConstructor = (callee: AnyFunction): Callee | undefined =>
  CONSTRUCTORS.get(classOfPrototype(peekOwn(callee, 'prototype')));

function forwarderFor(object: object, prototype: object | null | undefined): Forwarder | undefined {
  if (prototype !== undefined && classOfPrototype(prototype) === null) return undefined;
  const kind = classOf(object);
  if (kind === 'event') return forwarderOfEvent(object);
  // Node's own storage is no proxy, and is kept in a file.
  if (kind === 'storage' && isProxy(object)) adoptPart(object, newStorage);
  const node = kind === 'node' ? nodeOf(object) : undefined;
  return node && forwarderOf(node, object);
}

export function installDom(): void {
  findForwardersWith(forwarderFor);
  fallBackOn((call) => domModel(call)?.(call));
}
