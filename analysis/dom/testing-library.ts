// The core of Testing Library and user-event. They are not traced, since a query looks at the whole document. Their
// functions have few names, so most are known by the objects that hold them.
import type { Origin } from '../../trace/format.ts';
import { noteRetried } from '../calls/assertions.ts';
import { Callback } from '../calls/callback.ts';
import { calleeOf } from '../calls/callee.ts';
import { originOfError } from '../calls/exceptions.ts';
import { frame, passBlanket, type Invocation, type Model } from '../calls/invocation.ts';
import { lastNameAt } from '../calls/names.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import {
  functionText,
  hasOwn,
  indexOf,
  isObject,
  isProxy,
  keys,
  peekOwn,
  realm,
  SafeMap,
  type AnyFunction,
} from '../intrinsics.ts';
import { isCallable, shallow } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { wordsLogged } from '../record/steps.ts';
import { interactAfresh, runningInteraction } from './events.ts';
import { nodeOf, type DomNode } from './nodes.ts';
import { queryModel } from './queries.ts';
import { read } from './reading.ts';

const holds = (object: unknown, a: string, b: string): object is object =>
  isObject(object) && !isProxy(object) && hasOwn(object, a) && hasOwn(object, b);

const isScreen = (object: unknown): object is object => holds(object, 'getByText', 'queryAllByRole');
const isFireEvent = (object: unknown): boolean => holds(object, 'dblClick', 'keyDown');
const isUserEvent = (object: unknown): boolean => holds(object, 'dblClick', 'selectOptions');

const isTakenFromFireEvent = ({ callee, args }: Invocation): boolean =>
  nodeOf(args[0]) !== undefined &&
  !isProxy(callee) &&
  indexOf(functionText(callee), 'fireEvent(node, createEvent[key](') >= 0;

function modelQueries(queries: object, containerOf: () => DomNode | undefined): void {
  const names = keys(queries);
  for (let i = 0; i < names.length; i++) {
    const query = peekOwn(queries, names[i]);
    const model = isCallable(query) && calleeOf(query).tag === 0 ? queryModel(names[i], containerOf) : undefined;
    if (model !== undefined) modelClosure(query, model);
  }
}

/** `within`, which `render` calls too. */
const binding: Model = (call) => {
  const container = nodeOf(call.args[0]);
  return container && ((queries: object) => (modelQueries(queries, () => container), call.inputs));
};

/** What `screen` searches. Vitest puts a getter in the place of `document`, which only gives jsdom's. */
const body = (): DomNode | undefined => nodeOf((realm as { document?: { body?: unknown } }).document?.body);

const acting: Model = (call) => interactAfresh(call, nodeOf(call.args[0]));

/** It runs its callback until that no longer throws. */
const waiting: Model = (call) => {
  const cell = new Cell(call.step);
  if (isCallable(call.args[0])) {
    const callback = new Callback(call, 0);
    call.replace(0, () => {
      const { invocation } = frame;
      const start = wordsLogged();
      try {
        const result = callback.run(undefined, [], 0);
        cell.resolve(call.derive(frame.result), result);
        return result;
      } catch (error) {
        cell.resolve(originOfError(error, invocation), undefined);
        noteRetried(error, start);
        throw error;
      }
    });
  }
  const element = nodeOf(call.args[0]);
  if (element !== undefined) cell.fill = () => read().presence(element).outcome;
  call.onEnter = () => passBlanket(call.step, 0);
  return (promise: unknown) => (attachCell(promise, cell), call.step);
};

let isConfigured = false;
/** Set once a framework's wrapper has been entered, until that calls what it was given to wrap. */
let isWrapping = false;

function enterWrapper(): boolean {
  isWrapping = true;
  const control: Origin = runningInteraction()?.cause ?? frame.invocation?.step ?? 0;
  passBlanket(control, 0);
  return true;
}

const WRAPPERS = ['eventWrapper', 'asyncWrapper', 'unstable_advanceTimersWrapper'];

/** The library of each framework gives functions that are to wrap all events and all waiting, as in React's `act`. */
const configuring: Model = (call) => {
  for (let i = 0; i < WRAPPERS.length; i++) {
    const wrapper = peekOwn(call.args[0], WRAPPERS[i]);
    if (!isCallable(wrapper) || calleeOf(wrapper).tag === 0) continue;
    calleeOf(wrapper).onCalledBack = enterWrapper;
    isConfigured = true;
  }
  return isConfigured ? shallow(call) : undefined;
};

/** What such a wrapper was given: the library goes on with its work. */
const wrapped: Model = (call) => {
  isWrapping = false;
  const interaction = runningInteraction();
  const from = wordsLogged();
  call.onEnter = () => passBlanket(interaction?.cause ?? call.step, interaction?.input ?? 0);
  return (result: unknown) => {
    if (!isObject(result)) interaction?.noteDispatch(from);
    return call.step;
  };
};

const printing: Model = (call) => {
  const node = nodeOf(call.args[0]) ?? body();
  return node && (() => call.derive(call.originsFrom(0), read().markup(node).origin));
};

const BY_NAME = new SafeMap<string, Model>()
  .set('getQueriesForElement', binding)
  .set('waitForWrapper', waiting)
  .set('waitForElementToBeRemoved', waiting)
  .set('configure', configuring)
  .set('getConfig', (call) =>
    isConfigured || holds(call.receiver, 'getConfig', 'fireEvent') ? shallow(call) : undefined,
  )
  .set('prettyDOM', printing)
  .set('logDOM', printing)
  .set('logRoles', printing);

/** A query that was imported or destructured has no name but that in the call. */
function queryByCall({ site, args, fold }: Invocation, name: string): Model | undefined {
  const isBound = name === 'bound ';
  if (fold !== undefined || (isBound ? body() === undefined : name !== '' || nodeOf(args[0]) === undefined))
    return undefined;
  return queryModel(lastNameAt(site), isBound ? body : undefined);
}

export function testingLibraryModel(call: Invocation): Model | undefined {
  const { receiver, callee, args } = call;
  if (isWrapping && call.fold !== undefined && args.length === 0 && receiver === undefined) return wrapped;
  if (isUserEvent(receiver)) return peekOwn(receiver, 'setup') === callee ? shallow : acting;
  if (isFireEvent(receiver) || isFireEvent(callee) || isTakenFromFireEvent(call)) return acting;
  // The module that exports `screen` has queries too, which are not bound.
  if (isScreen(receiver) && hasOwn(receiver, 'logTestingPlaygroundURL')) {
    modelQueries(receiver, body);
    return calleeOf(callee as AnyFunction).model ?? printing;
  }
  const given = peekOwn(callee, 'name');
  const name = typeof given === 'string' ? given : '';
  return BY_NAME.get(name) ?? queryByCall(call, name);
}
