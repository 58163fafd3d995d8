// Jalangi2's callbacks for calls, properties and operators. One that returns an object replaces what that names.
import type { Analysis, BinaryEvent, CallEvent, SourceSite, UnaryEvent, UpdateEvent } from '../hooks/api.ts';
import { operationsIn } from '../hooks/operations.ts';
import { definitionOf, type Site } from '../hooks/sites.ts';
import { append, apply, is, realm, tail } from '../intrinsics.ts';
import { arriveAt, idsOf, sandbox } from './sandbox.ts';

type Answer = Record<string, never> | undefined;

/** Callbacks are looked up each time, as an analysis may add and remove them while it runs. */
export function tell(name: string, site: SourceSite, ...args: unknown[]): Answer {
  const { analysis } = sandbox;
  const callback = analysis?.[name];
  if (callback === undefined) return undefined;
  const given: unknown[] = [arriveAt(site)];
  for (let i = 0; i < args.length; i++) append(given, args[i]);
  return (apply(callback, analysis, given) as Answer) || undefined;
}

export const detailsOf = (site: SourceSite): Site['details'] => (site as Site).details;
export const resultOf = (answer: Answer, otherwise: unknown): unknown => (answer ? answer.result : otherwise);

function argumentsObject(): IArguments {
  // eslint-disable-next-line prefer-rest-params -- analyses are given an `arguments`, and some tell it from an array
  return arguments;
}

/** For each call in progress, its `arguments`. It is kept on the event, as calls nest and may end in an error. */
type Call = CallEvent & { passed?: ArrayLike<unknown> };

/** Jalangi2 calls a plain function on the global object. Here that is only what the analysis is told. */
const baseOf = ({ isMethod, receiver }: Call): unknown => (isMethod ? receiver : (receiver ?? realm));

function tellCall(name: string, call: Call, hasResult: boolean): Answer {
  if (sandbox.analysis?.[name] === undefined) return undefined;
  const { site, callee, result, isNew, isMethod } = call;
  const definition = definitionOf(callee);
  const ids = definition && idsOf(definition);
  const args = (call.passed ??= apply(argumentsObject, undefined, call.args));
  return hasResult
    ? tell(name, site, callee, baseOf(call), args, result, isNew, isMethod, ids?.iid, ids?.numbering.sid)
    : tell(name, site, callee, baseOf(call), args, isNew, isMethod, ids?.iid, ids?.numbering.sid);
}

function beforeBinary(event: BinaryEvent): void {
  const { isCompound = false, isCase = false, isComputed = false } = detailsOf(event.site);
  const answer = tell('binaryPre', event.site, event.operator, event.left, event.right, isCompound, isCase, isComputed);
  if (answer) ({ op: event.operator, left: event.left, right: event.right, skip: event.skip } = answer);
}

function binary(event: BinaryEvent): void {
  const { site, operator, left, right, result } = event;
  const { isCompound = false, isCase = false, isComputed = false } = detailsOf(site);
  event.result = resultOf(tell('binary', site, operator, left, right, result, isCompound, isCase, isComputed), result);
}

function beforeUnary(event: UnaryEvent): void {
  const answer = event.operator === 'void' ? undefined : tell('unaryPre', event.site, event.operator, event.operand);
  if (answer) ({ op: event.operator, left: event.operand, skip: event.skip } = answer);
}

function unary(event: UnaryEvent): void {
  const { site, operator, operand, result } = event;
  if (operator !== 'void') event.result = resultOf(tell('unary', site, operator, operand, result), result);
}

const operations = operationsIn();

/** Shows `left + 1` or `left - 1` to the analysis. Unless that steps in, the result is `plain`. */
function byOne(site: SourceSite, operator: string, left: unknown, plain: unknown, isCompound: boolean): unknown {
  const one = typeof plain === 'bigint' ? 1n : 1;
  const right = resultOf(tell('literal', site, one, false), one);
  const answer = tell('binaryPre', site, operator, left, right, isCompound, false, false);
  const given = (answer ?? { op: operator, left, right, skip: false }) as Record<string, never>;
  const isChanged = given.op !== operator || !is(given.left, left) || given.right !== one;
  const result = given.skip ? undefined : isChanged ? operations.sloppy[given.op](given.left, given.right) : plain;
  return resultOf(tell('binary', site, given.op, given.left, given.right, result, isCompound, false, false), result);
}

/** Jalangi2 has `x++` as `(x = +x + 1) - 1`, and without the first `+` for a property. */
function beforeUpdate(event: UpdateEvent): void {
  const { site, operator } = event;
  const { isCompound: isProperty = false } = detailsOf(site);
  let { operand } = event;
  if (!isProperty) {
    const conversion: UnaryEvent = { site, operator: '+', operand, skip: false, result: undefined };
    beforeUnary(conversion);
    const convert = conversion.operator === '+' ? toNumeric : operations.unary[conversion.operator];
    if (!conversion.skip) conversion.result = convert(conversion.operand);
    unary(conversion);
    operand = conversion.result;
  }
  const stepped = operations.step(operand, operator === '++');
  event.skip = true;
  event.result = stepped[0];
  event.value = byOne(site, operator[0], operand, stepped[1], isProperty);
}

const toNumeric = (value: unknown): unknown => operations.step(value, true)[0];

export const operatorHooks: Analysis = {
  ...{ beforeBinary, binary, beforeUnary, unary, beforeUpdate },
  update(event) {
    if (!event.isPrefix)
      event.result = byOne(event.site, event.operator === '++' ? '-' : '+', event.value, event.result, false);
  },
  beforeCall(call: Call) {
    const answer = tellCall('invokeFunPre', call, false);
    if (answer) {
      if (answer.base !== baseOf(call)) call.receiver = answer.base;
      ({ f: call.callee, args: call.passed, skip: call.skip } = answer);
    }
    if (call.passed !== undefined) call.args = tail(call.passed, 0);
  },
  call(call: Call) {
    call.result = resultOf(tellCall('invokeFun', call, true), call.result);
  },
  beforeGet(event) {
    const { site, object, key, isComputed, isCompound, isCallee } = event;
    const answer = tell('getFieldPre', site, object, key, isComputed, isCompound, isCallee);
    if (answer) ({ base: event.object, offset: event.key, skip: event.skip } = answer);
  },
  get(event) {
    const { site, object, key, result, isComputed, isCompound, isCallee } = event;
    event.result = resultOf(tell('getField', site, object, key, result, isComputed, isCompound, isCallee), result);
  },
  beforeSet(event) {
    const { site, object, key, value, isComputed, isCompound } = event;
    const answer = tell('putFieldPre', site, object, key, value, isComputed, isCompound);
    if (answer) ({ base: event.object, offset: event.key, val: event.value, skip: event.skip } = answer);
  },
  set(event) {
    const { site, object, key, value, isComputed, isCompound } = event;
    event.result = resultOf(tell('putField', site, object, key, value, isComputed, isCompound), value);
  },
};
