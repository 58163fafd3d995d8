// Assertions change nothing that they are given, and a failed one depends on no more than what it found wrong.
import { Boundary, Role, type Origin, type StepId } from '../../trace/format.ts';
import type { Blame, ScopeId } from '../../trace/test-notes.ts';
import { failBareAssertion, quotesItsCall } from '../disguise/bare-assertion.ts';
import { absences } from '../dom/history.ts';
import { lookedAt } from '../dom/matchers.ts';
import { nodeOf } from '../dom/nodes.ts';
import { blameSnapshot } from '../dom/snapshots.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { differenceOf } from '../heap/difference.ts';
import { lockBehind } from '../heap/locks.ts';
import { originOf } from '../heap/slots.ts';
import { host } from '../host.ts';
import {
  exec,
  includes,
  isNativeError,
  isObject,
  isPlainArray,
  isPromise,
  peekOwn,
  realm,
  realProcess,
  SafeWeakMap,
} from '../intrinsics.ts';
import { errorLabel } from '../record/labels.ts';
import { note } from '../record/sink.ts';
import { derive, join, takeAccess, wordsLogged } from '../record/steps.ts';
import { logValue } from '../record/values.ts';
import { calleeOf, escape } from './callee.ts';
import { comparedIn } from './comparisons.ts';
import { knownOrigin, noteFault, originOfError, thrown, unansweredError } from './exceptions.ts';
import { frame, type Invocation, type Model } from './invocation.ts';
import { lastNameAt } from './names.ts';
import { operandsOf, type Operand } from './operand.ts';
import { attachCell, Cell, settledOrigin } from './promises.ts';

/** The scope that is running, and the step at which the latest test began. */
export const tests = { scope: 0 as ScopeId, start: 0 as StepId };

/** What assertions need to know of spies. Each method gives nothing for a subject that is no spy. */
export interface SpyAssertions {
  /** For a matcher that compares or counts calls. */
  blameMatcher(call: Invocation, subject: unknown, given: Operand[]): Blame | undefined;
  /** Chai asserts in getters too, as in `expect(spy).to.have.been.calledOnce`. */
  blameGetter(access: StepId, subject: unknown): Blame | undefined;
  /** The spy whose `should` has just been read. */
  takeShould(): Operand | undefined;
  callsOf(subject: unknown, other: Operand | undefined): Origin;
  /** For the spies that have been asked about their calls since this step. */
  missedCalls(from: StepId): Blame['missed'];
}

let spies: SpyAssertions;

export function judgeSpiesWith(given: SpyAssertions): void {
  spies = given;
}

const ASSERTION_ERROR = /^(?:\w*Assert|TestingLibraryElementError)/;
const contexts = new SafeWeakMap<object, true>();
let announced: Role = Role.None;
/** What the latest `expect` was given. */
let subject: Operand | undefined;
/** The latest assertion that was found to have failed. */
let failed: Blame | undefined;
/** The error of a failed assertion that is reported only later, when the program has moved on. */
let postponed: { error: unknown; blamed: Blame } | undefined;
/** Explains the latest assertion that gave a promise. */
let awaiting: { step: StepId; explain: () => Origin } | undefined;

export function adoptContext(context: object): void {
  contexts.set(context, true);
}

/** Instrumented code says what the call that it is preparing looks like, and then takes that back. */
export function announce(role: Role): void {
  announced = role;
}

/** For a check that is no call of an assertion library, such as a query that must find an element. */
export const failWith = (blamed: Blame): Origin => (failed = blamed).actual;

/** The code that has caught this error may hand it on later, by a promise. */
export function noteRetried(error: unknown, since: StepId): void {
  postponed = failed !== undefined && failed.actual >= since ? { error, blamed: failed } : undefined;
}

const operandOf = ({ args, origins }: Invocation, index: number): Operand | undefined =>
  index < args.length ? { value: args[index], origin: origins[index] } : undefined;

/** These let the actual value have more properties than the expected one. */
const PARTIAL = ['toMatchObject', 'partialDeepStrictEqual', 'containSubset'];

const isPartial = (site: number): boolean => site !== 0 && includes(PARTIAL, lastNameAt(site));

function blameFor(step: StepId, actual: Operand | undefined, expected: Operand | undefined, site = 0): Blame {
  if (actual === undefined) return { step, actual: step };
  const keep = ({ value, origin }: Operand, differing: Origin): StepId => {
    const kept = derive(step, join(origin, knownOrigin(value) ?? 0), differing);
    logValue(kept, value, true);
    return kept;
  };
  const { value, origin } = actual;
  const looked = lookedAt(value, () => lastNameAt(site), expected?.value);
  if (looked !== undefined)
    return { step, actual: keep(actual, looked), expected: expected && keep(expected, 0), compares: true };
  if (typeof value !== 'function' && !isPromise(value)) {
    const { origin: differing, keys, lacks } = differenceOf(value, expected?.value, isPartial(site));
    const kept = keep(actual, differing);
    const wanted = expected && keep(expected, differenceOf(expected.value, value).origin);
    return { step, actual: kept, expected: wanted, compares: true, keys, lacks };
  }
  // A function of the program's was run by the assertion. A spy or a promise has been at work for longer.
  const from = typeof value === 'function' && calleeOf(value as () => void).tag !== 0 ? step : tests.start;
  const behind = join(settledOrigin(value, undefined), spies.callsOf(value, expected));
  return { step, actual: derive(step, origin, behind), during: [from, wordsLogged()] };
}

const JEST_MATCHERS = Symbol.for('$$jest-matchers-object');

/** Jest does not throw when a snapshot fails, but keeps the error in this list until the test is over. */
function suppressedErrors(): unknown[] {
  const errors = peekOwn(peekOwn(peekOwn(realm, JEST_MATCHERS), 'state'), 'suppressedErrors');
  return isPlainArray(errors) ? errors : [];
}

/** The arguments from `first` on say what is expected. */
function check(call: Invocation, actual: Operand | undefined, first: number): ReturnType<Model> {
  const expected = operandOf(call, first);
  const { step, args } = call;
  // What it calls back depends on the call, but not on what its other arguments hold.
  call.inputs = call.derive(0);
  for (let i = 0; i < args.length; i++) escape(args[i], step, Boundary.None);
  const explain = (call.explain = () => {
    failed =
      spies.blameMatcher(call, actual?.value, operandsOf(call, first)) ?? blameFor(step, actual, expected, call.site);
    return failed.actual;
  });
  const wasSound = suppressedErrors().length === 0;
  return (result: unknown) => {
    if (wasSound && suppressedErrors().length > 0) {
      const error = suppressedErrors()[0];
      explain();
      postponed = { error, blamed: blameSnapshot(failed!, actual, error) ?? failed! };
      return step;
    }
    const isDeferred = typeof actual?.value === 'function' || isPromise(actual?.value);
    if (isDeferred && isObject(result) && !isNativeError(result)) {
      const cell = new Cell(step);
      cell.fill = explain;
      attachCell(result, cell);
      awaiting = { step, explain };
    }
    if (host.keepsChecks && actual !== undefined && call.fold === undefined)
      note({ type: 'check', scope: tests.scope, ...blameFor(step, actual, undefined, call.site) });
    // `throws` hands the error back.
    return call.derive(call.originsFrom(0), join(call.collected, (isObject(result) && knownOrigin(result)) || 0));
  };
}

/** For `assert.equal(actual, expected)` and its like. */
export const checking: Model = (call) => check(call, operandOf(call, 0), 1);

/** The same, for one that may word its message from the text of its call. */
export const asserting: Model = (call) => {
  const { callee, args } = call;
  const source = args.length === 1 && !args[0] && quotesItsCall(callee) ? host.textOf(call.site) : undefined;
  if (source !== undefined) call.target = () => failBareAssertion(callee, args[0], source);
  return checking(call);
};

const opening: Model = (call) => check(call, (subject = operandOf(call, 0)), Infinity);

const matching: Model = (call) => check(call, subject, 0);

/** Its subject is behind its receiver. Unless that is a spy, it is known only from its error. */
const shoulding: Model = (call) => check(call, spies.takeShould(), 0);

/** A test depends on its declaration, and on nothing that the runner gives it. */
const declaring: Model = (call) => {
  const { step, args } = call;
  for (let i = 0; i < args.length; i++) {
    const callee = typeof args[i] === 'function' ? calleeOf(args[i] as () => void) : undefined;
    if (!callee?.tag) continue;
    callee.isTest = true;
    escape(args[i], step, Boundary.None);
  }
  return () => step;
};

/** A method of the `t` that a test is given. `t.test` takes a name first, and a function last. */
const ofContext: Model = (call) =>
  (typeof call.args[0] === 'string' && typeof call.args[call.args.length - 1] === 'function' ? declaring : checking)(
    call,
  );

/** The model for a callee that has none of its own, if its call is an assertion. */
export function assertionModel(receiver: unknown): Model | undefined {
  const role = announced;
  announced = Role.None;
  if (role === Role.Subject) return opening;
  if (role === Role.Matcher) return matching;
  if (role === Role.Declaration) return declaring;
  if (role === Role.Should) return shoulding;
  if (role === Role.Assertion) return asserting;
  return isObject(receiver) && contexts.has(receiver) ? ofContext : undefined;
}

export function confirm(): void {
  const { invocation } = frame;
  if (host.keepsChecks && invocation !== undefined)
    note({ type: 'check', scope: tests.scope, step: invocation.step, actual: invocation.contents });
}

/** Chai's `to.be.empty` and `should` show what they looked at only in their error. */
function withActualOf(error: unknown, blamed: Blame): Blame {
  if (blamed.compares) return blamed;
  const differing = blamed.raised ? comparedIn(error, blamed.step) : undefined;
  if (differing !== undefined) return { ...blamed, actual: differing };
  return { ...blamed, actual: join(blamed.actual, contentsOf([peekOwn(error, 'actual')], WALK_LIMIT).origin) };
}

/** A test runner may hand over a copy of an error. */
const isSameError = (a: unknown, b: unknown): boolean =>
  a === b || (isObject(b) && peekOwn(a, 'message') === peekOwn(b, 'message'));

function blameError(error: unknown, known: Origin | undefined): Blame {
  if (postponed !== undefined && postponed.blamed.step >= tests.start && isSameError(postponed.error, error))
    return postponed.blamed;
  const origin = known ?? originOfError(error, undefined);
  const isAssertion = known !== undefined && isObject(error) && exec(ASSERTION_ERROR, errorLabel(error)) !== null;
  if (failed !== undefined && failed.step >= tests.start && (failed.actual === origin || isAssertion)) return failed;
  // If no step raised it, it is a timeout or the like.
  return {
    step: origin,
    actual: origin,
    ...(origin > 0 ? { raised: true } : { during: [tests.start, wordsLogged()] }),
  };
}

export function blame(error?: { value: unknown }): Blame {
  const whole = explainFailure(error, frame.invocation);
  const blamed = (whole !== postponed?.blamed && blameSnapshot(whole, subject, error?.value)) || whole;
  // If that call threw, it must not be taken for the cause of a concurrent test's failure too.
  frame.invocation = undefined;
  noteFault(error?.value);
  const mayCount = !blamed.compares || (typeof subject?.value !== 'string' && nodeOf(subject?.value) === undefined);
  return { ...blamed, missed: spies.missedCalls(tests.start), absences: absences(mayCount) };
}

function explainFailure(error: { value: unknown } | undefined, invocation: Invocation | undefined): Blame {
  const known = error && knownOrigin(error.value);
  // The engine has refused a read or write, or a getter has thrown.
  const access = error !== undefined && known === undefined ? takeAccess() : 0;
  const ofSpy = access === 0 ? undefined : spies.blameGetter(access, subject?.value);
  if (ofSpy !== undefined) return ofSpy;
  if (access !== 0) {
    const actual = join(access, lockBehind(error!.value));
    return withActualOf(thrown(actual, error!.value), { step: access, actual, raised: true });
  }
  // A soft assertion is still running. One that threw is left there too, if no traced code has caught its error.
  if (known === undefined && invocation?.explain !== undefined) {
    invocation.explain();
    return withActualOf(error?.value, failed!);
  }
  if (error !== undefined) return withActualOf(error.value, blameError(error.value, known));
  const raised = unansweredError();
  if (raised !== 0) return { step: raised, actual: raised, raised: true };
  if (invocation !== undefined) return { step: invocation.step, actual: invocation.contents };
  if (awaiting !== undefined && awaiting.step >= tests.start) {
    awaiting.explain();
    return failed!;
  }
  const code = originOf(realProcess, 'exitCode');
  return code > 0 ? { step: code, actual: code } : { step: 0, actual: 0, during: [tests.start, wordsLogged()] };
}
