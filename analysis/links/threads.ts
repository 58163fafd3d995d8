// Workers, message ports and broadcast channels.
import threads from 'node:worker_threads';
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { frame, Invocation, passList, type Model } from '../calls/invocation.ts';
import { symbolField } from '../heap/internals.ts';
import { assign, originOf } from '../heap/slots.ts';
import { apply, isObject, isProxy, keys, peekOwn, SafeWeakMap, tail } from '../intrinsics.ts';
import { deepOrigin, mark } from '../models/common.ts';
import { modelFunction } from '../models/registry.ts';
import { explainEventsWith, type Emission } from '../platform/emissions.ts';
import { platform, type Tap } from '../platform/platform.ts';
import { derive, guess, join } from '../record/steps.ts';
import { behind } from './behind.ts';
import { endingOf, reportEndingTo, uncaughtIn } from './endings.ts';
import { preparePaths, receiveValue } from './messages.ts';
import { digestOf, freshName } from './notes.ts';
import { pathsIn, runsCode } from './paths.ts';
import { endsOf, setEnds, sideOf, type Ends } from './ports.ts';

/** Under this key a worker finds the name by which its parent knows it. The program has no way to list such keys. */
const NAME_KEY = 'whyslice worker';
/** The method by which Node hands a port its message. */
const DISPATCH = Symbol.for('nodejs.internal.kHybridDispatch');
/** Under Jest, the global of that name may be another class. */
const EVENT_TARGET = Object.getPrototypeOf(threads.BroadcastChannel.prototype) as object;
const { getEnvironmentData, setEnvironmentData } = threads;
const { pid } = process;

const workers = new SafeWeakMap<object, { name: string; setup: Origin }>();
/** The message that a port is handing to its listeners. */
let delivery: { ends: Ends; target: object; origin: Origin } | undefined;
let isTapped = false;

const emissionOf = (origin: Origin): Emission => ({ cause: presenceOf(origin), origins: [origin] });

const received = ({ receives, receiver }: Ends, control: Origin, message: unknown): Origin =>
  receiveValue(receives, Boundary.Thread, control, message, receiver);

/** A broadcast channel gets its message from a port of its own, so it comes here a second time, as an event. */
const deliver: Tap = (dispatch, target, args) => {
  const ends = args[1] === 'message' ? endsOf(target) : undefined;
  const isEvent = args.length > 2 && args[2] !== undefined;
  if (ends === undefined || (isEvent && delivery?.ends !== ends)) return apply(dispatch, target, args);
  const outer = delivery;
  const origin = isEvent ? outer!.origin : received(ends, 0, args[0]);
  delivery = { ends, target, origin };
  const step = derive(originOf(target, 'onmessage'), presenceOf(origin));
  frame.fold = undefined;
  const call = (frame.invocation = new Invocation(step, dispatch, target, 0, tail(args, 0), [origin], false));
  // A handler that was assigned to `onmessage` is called with no announcement.
  call.onEnter = () => passList(0, step, step, [origin]);
  try {
    return apply(dispatch, target, args);
  } finally {
    // Node catches what the listeners throw, so there is no error to account for.
    frame.invocation = call.outer;
    delivery = outer;
  }
};

function watchPorts(): void {
  if (!isTapped) platform!.tap(EVENT_TARGET, DISPATCH, deliver);
  isTapped = true;
}

function explain(emitter: object, event: unknown, args: unknown[]): Emission | undefined {
  if (event === 'message' && delivery?.target === emitter) return emissionOf(delivery.origin);
  const worker = workers.get(emitter);
  if (worker === undefined) return undefined;
  const { name, setup } = worker;
  if (event === 'message') return emissionOf(received(endsOf(emitter)!, setup, args[0]));
  if (event === 'error') return emissionOf(uncaughtIn(name, Boundary.Thread, setup));
  return event === 'exit' ? { cause: setup, origins: [endingOf(name, Boundary.Thread, setup, args[0])] } : undefined;
}

/** Tells whether the value can be followed. */
function send(call: Invocation, channel: string, value: unknown, origin: Origin): boolean {
  const paths = pathsIn(value);
  if (runsCode(paths)) return false;
  preparePaths(Boundary.Thread, call.step, paths, origin)(channel);
  return true;
}

const postMessage: Model = (call) => {
  const ends = endsOf(call.receiver);
  if (ends === undefined || call.args.length === 0) return undefined;
  return send(call, ends.sends, call.args[0], call.origin(0)) ? () => call.step : undefined;
};

/** What a worker is given in other ways than as data, such as its script and its environment. */
function setupOf(call: Invocation): Origin {
  const options = call.args[1];
  const names = isObject(options) ? keys(options) : [];
  let origin = call.originsFrom(0);
  for (let i = 0; i < names.length; i++) {
    if (names[i] === 'workerData' || names[i] === 'transferList') continue;
    origin = join(origin, join(originOf(options, names[i]), deepOrigin([peekOwn(options, names[i])])));
  }
  return call.derive(origin);
}

const newWorker: Model = (call) => {
  const options = call.args[1];
  const name = freshName();
  if (!call.constructs || isProxy(options)) return undefined;
  const data = peekOwn(options, 'workerData');
  if (data !== undefined && !send(call, `${name} data`, data, join(call.origin(1), originOf(options, 'workerData'))))
    return undefined;
  const setup = setupOf(call);
  watchPorts();
  setEnvironmentData(NAME_KEY, name);
  return (worker: object) => {
    setEnvironmentData(NAME_KEY, undefined);
    workers.set(worker, { name, setup });
    setEnds(worker, sideOf(name, 'parent'));
    return setup;
  };
};

const newChannel: Model = (call) => (channel: object) => {
  const name = freshName();
  watchPorts();
  setEnds(peekOwn(channel, 'port1') as object, sideOf(name, 'parent'));
  setEnds(peekOwn(channel, 'port2') as object, sideOf(name, 'child'));
  return call.step;
};

const newBroadcast: Model = (call) => {
  const digest = typeof call.args[0] === 'string' ? digestOf(call.args[0]) : undefined;
  if (digest === undefined) return undefined;
  return (made: object) => {
    const channel = `broadcast ${pid} ${digest}`;
    const ends = { sends: channel, receives: channel, receiver: freshName() };
    const port = symbolField(made, 'kHandle');
    watchPorts();
    setEnds(made, ends);
    if (isObject(port)) setEnds(port, ends);
    return call.inputs;
  };
};

const receiveMessageOnPort: Model = (call) => {
  const ends = endsOf(call.args[0]);
  if (ends === undefined) return undefined;
  return (result: object | undefined) => {
    if (result === undefined) return guess(Boundary.Thread, call.step, call.origin(0));
    const origin = received(ends, call.inputs, peekOwn(result, 'message'));
    mark(result, 'message', origin);
    return call.derive(presenceOf(origin));
  };
};

/** A worker that traced code has started is the other end of its parent's messages. */
function joinParent(): void {
  const name = getEnvironmentData(NAME_KEY);
  const { parentPort, workerData } = threads as { parentPort: object | null; workerData: unknown };
  if (typeof name !== 'string' || parentPort === null) return;
  setEnvironmentData(NAME_KEY, undefined);
  watchPorts();
  setEnds(parentPort, sideOf(name, 'child'));
  reportEndingTo(name);
  if (workerData !== undefined && workerData !== null)
    assign(threads, 'workerData', receiveValue(`${name} data`, Boundary.Thread, 0, workerData), workerData);
}

/** @startup */
export function modelThreads(): void {
  const models: [callee: unknown, Model][] = [
    [threads.Worker, newWorker],
    [threads.MessageChannel, newChannel],
    [threads.BroadcastChannel, newBroadcast],
    [threads.receiveMessageOnPort, receiveMessageOnPort],
    [threads.Worker.prototype.postMessage, postMessage],
    [threads.MessagePort.prototype.postMessage, postMessage],
    [threads.BroadcastChannel.prototype.postMessage, postMessage],
  ];
  for (const [callee, model] of models) modelFunction(callee, behind(Boundary.Thread, model));
  explainEventsWith(explain);
  joinParent();
}
