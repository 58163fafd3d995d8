// What each library of spies calls things, and where it keeps its records. The other files here know no library.
import { classNameOf, tableOf } from '../calls/names.ts';
import { privateField } from '../heap/internals.ts';
import {
  hasOwn,
  invoke,
  isPlainArray,
  isProxy,
  peek,
  peekOwn,
  SafeMap,
  split,
  type AnyFunction,
} from '../intrinsics.ts';

/** What a spy is told to do. `original` is to call the function that it stands in for. */
export type Behaviour =
  | 'returns'
  | 'returnsEach'
  | 'resolves'
  | 'rejects'
  | 'throws'
  | 'implements'
  | 'original'
  /** It calls a function among its arguments. */
  | 'yields'
  /** It gives back one of its arguments, or its receiver. */
  | 'echoes'
  /** It sets what the property that it stands in for gives. */
  | 'property';

/** What a property or a method tells of the calls. */
export type Telling = 'count' | 'list' | 'results' | 'receivers' | 'call' | 'last';

export type Method =
  | { does: 'set'; behaviour: Behaviour; isOnce: boolean }
  /** `when` gives a spy for the calls with certain arguments, and `on` something to set up one call with. */
  | { does: 'when' | 'clear' | 'reset' | 'name' }
  | { does: 'on'; index?: number }
  | { does: 'tell'; telling: Telling };

export interface Library {
  methods: SafeMap<string, Method>;
  properties: SafeMap<string, Telling>;
  /** The object that has those properties. */
  holderOf(spy: AnyFunction): object;
  /** The objects that have those methods, beside the spy. */
  controlsOf(spy: AnyFunction): unknown[];
  /** The library's own list, with an item for each call: its arguments, or a record that has them. */
  callsOf(spy: AnyFunction): unknown;
  /** Whether a new spy calls the function that it stands in for. */
  callsThrough(spy: AnyFunction): boolean;
  /** How a user would write the number of calls, the arguments of one, and its result. */
  count: string;
  argumentsOf(index: number): string;
  resultOf(index: number): string;
}

const always = (behaviour: Behaviour): Method => ({ does: 'set', behaviour, isOnce: false });
const once = (behaviour: Behaviour): Method => ({ does: 'set', behaviour, isOnce: true });
const tells = (telling: Telling): Method => ({ does: 'tell', telling });

/** These libraries give it through a getter of their own, which runs none of the program's code. */
const mockOf = (spy: AnyFunction): object => (spy as unknown as { mock: object }).mock;

/** Vitest's are alike. */
const JEST: Library = {
  methods: tableOf([
    ['mockReturnValue', always('returns')],
    ['mockReturnValueOnce', once('returns')],
    ['mockResolvedValue', always('resolves')],
    ['mockResolvedValueOnce', once('resolves')],
    ['mockRejectedValue', always('rejects')],
    ['mockRejectedValueOnce', once('rejects')],
    ['mockThrow', always('throws')],
    ['mockThrowOnce', once('throws')],
    ['mockImplementation', always('implements')],
    ['mockImplementationOnce', once('implements')],
    ['mockReturnThis', always('echoes')],
    ['whenCalledWith', { does: 'when' }],
    ['mockClear', { does: 'clear' }],
    ['mockReset mockRestore', { does: 'reset' }],
    ['mockName', { does: 'name' }],
  ]),
  properties: tableOf([
    ['calls invocationCallOrder', 'list'],
    ['results settledResults', 'results'],
    ['contexts instances', 'receivers'],
    ['lastCall', 'last'],
  ]),
  holderOf: mockOf,
  controlsOf: () => [],
  callsOf: (spy) => (mockOf(spy) as { calls: unknown }).calls,
  callsThrough: () => true,
  count: '.mock.calls.length',
  argumentsOf: (index) => `.mock.calls[${index}]`,
  resultOf: (index) => `.mock.results[${index}].value`,
};

const YIELDS = 'yields yieldsRight yieldsOn yieldsTo yieldsToOn callsArg callsArgOn callsArgWith callsArgOnWith';

const SINON: Library = {
  methods: tableOf([
    ['returns', always('returns')],
    ['resolves', always('resolves')],
    ['rejects', always('rejects')],
    ['throws throwsException', always('throws')],
    ['callsFake', always('implements')],
    ['callThrough callThroughWithNew', always('original')],
    [`${YIELDS} ${YIELDS.replaceAll(/\w+/g, '$&Async')}`, always('yields')],
    ['returnsArg returnsThis resolvesArg resolvesThis', always('echoes')],
    ['value get', always('property')],
    ['withArgs', { does: 'when' }],
    ['onCall', { does: 'on' }],
    ['onFirstCall', { does: 'on', index: 0 }],
    ['onSecondCall', { does: 'on', index: 1 }],
    ['onThirdCall', { does: 'on', index: 2 }],
    ['resetHistory', { does: 'clear' }],
    ['reset resetBehavior', { does: 'reset' }],
    ['named restore', { does: 'name' }],
    ['getCall', tells('call')],
    ['getCalls', tells('list')],
  ]),
  properties: tableOf([
    ['callCount called notCalled calledOnce calledTwice calledThrice', 'count'],
    ['args callIds', 'list'],
    ['returnValues exceptions', 'results'],
    ['thisValues', 'receivers'],
    ['firstCall secondCall thirdCall', 'call'],
    ['lastCall firstArg lastArg callback', 'last'],
  ]),
  holderOf: (spy) => spy,
  controlsOf: () => [],
  callsOf: (spy) => peekOwn(spy, 'args'),
  callsThrough: (spy) => !hasOwn(spy, 'behaviors'),
  count: '.callCount',
  argumentsOf: (index) => `.args[${index}]`,
  resultOf: (index) => `.returnValues[${index}]`,
};

/** Its spies are proxies, which can be told from others only as they are made. */
export const NODE: Library = {
  methods: tableOf([
    ['mockImplementation', always('implements')],
    ['mockImplementationOnce', once('implements')],
    ['resetCalls', { does: 'clear' }],
    ['restore', { does: 'reset' }],
    ['callCount', tells('count')],
  ]),
  properties: tableOf([['calls', 'list']]),
  holderOf: mockOf,
  controlsOf: (spy) => [mockOf(spy)],
  // The getter copies the whole list each time.
  callsOf: (spy) => privateField(mockOf(spy), '#calls') ?? JEST.callsOf(spy),
  callsThrough: () => true,
  count: '.mock.callCount()',
  argumentsOf: (index) => `.mock.calls[${index}].arguments`,
  resultOf: (index) => `.mock.calls[${index}].result`,
};

const JASMINE: Library = {
  methods: tableOf([
    ['returnValue', always('returns')],
    ['returnValues', once('returnsEach')],
    ['resolveTo', always('resolves')],
    ['rejectWith', always('rejects')],
    ['throwError', always('throws')],
    ['callFake', always('implements')],
    ['callThrough', always('original')],
    ['withArgs', { does: 'when' }],
    ['reset', { does: 'clear' }],
    ['stub', { does: 'reset' }],
    ['count any', tells('count')],
    ['all allArgs', tells('list')],
    ['first argsFor', tells('call')],
    ['mostRecent', tells('last')],
  ]),
  properties: tableOf([]),
  holderOf: (spy) => spy,
  controlsOf: (spy) => [peekOwn(spy, 'and'), peekOwn(spy, 'calls')],
  callsOf: (spy) => invoke(peek(peekOwn(spy, 'calls'), 'all'), peekOwn(spy, 'calls')),
  callsThrough: () => false,
  count: '.calls.count()',
  argumentsOf: (index) => `.calls.argsFor(${index})`,
  resultOf: (index) => `.calls.all()[${index}].returnValue`,
};

const hasMethod = (object: unknown, name: string): boolean => typeof peek(object, name) === 'function';

export function libraryOf(value: unknown): Library | undefined {
  if (typeof value !== 'function' || isProxy(value)) return undefined;
  if (hasOwn(value, '_isMockFunction'))
    return hasOwn(value, 'mock') && hasMethod(value, 'mockImplementationOnce') ? JEST : undefined;
  if (hasOwn(value, 'isSinonProxy')) return isPlainArray(peekOwn(value, 'args')) ? SINON : undefined;
  return hasOwn(value, 'and') &&
    hasMethod(peekOwn(value, 'and'), 'callFake') &&
    hasMethod(peekOwn(value, 'calls'), 'all')
    ? JASMINE
    : undefined;
}

/** The array of arguments in an item of `callsOf`. */
export const argumentsIn = (record: unknown): unknown =>
  isPlainArray(record) ? record : (peekOwn(record, 'args') ?? peekOwn(record, 'arguments'));

/** The other fields of the libraries' records, by what they hold. */
export const RESULT_FIELDS = split('value type returnValue exception result error', ' ');
export const RECEIVER_FIELDS = split('thisValue this object', ' ');

/** Those that the program may call with no receiver. */
export const BARE_FACTORIES = split('fn spyOn spyOnProperty spy stub fake createStubInstance', ' ');

/** The functions that make a spy, or an object of spies. Sinon's `fake` also has a method for some behaviours. */
export const FACTORIES = tableOf<Behaviour | 'plain'>([
  ['fn spyOn spyOnProperty createSpy spy stub fake method getter setter', 'plain'],
  ['createSpyObj createStubInstance', 'plain'],
  ['returns', 'returns'],
  ['resolves', 'resolves'],
  ['rejects', 'rejects'],
  ['throws', 'throws'],
  ['yields yieldsAsync', 'yields'],
]);

/** The methods of `jest`, `vi`, a sandbox or a tracker that act on all its spies. */
export const OF_ALL = tableOf<'clear' | 'reset'>([
  ['clearAllMocks resetHistory', 'clear'],
  ['resetAllMocks restoreAllMocks restoreAll restore reset resetBehavior', 'reset'],
]);

/** The methods of `expect`, `jasmine` and sinon that make a matcher for an argument. */
export const MATCHERS = split(
  'any anything objectContaining arrayContaining stringContaining stringMatching closeTo match',
  ' ',
);

export const makesMatchers = (object: unknown): boolean => hasMethod(object, 'objectContaining') || makesSpies(object);

export const isTracker = (object: unknown): boolean => classNameOf(object) === 'MockTracker';

export const makesSpies = (object: unknown): boolean =>
  (hasMethod(object, 'fn') && hasMethod(object, 'spyOn')) ||
  (hasMethod(object, 'stub') && hasMethod(object, 'spy')) ||
  hasMethod(object, 'createSpyObj') ||
  isTracker(object);
