// A promise that was used as if it were its value.
import { parentOf, type Node } from '../../../instrument/ast.ts';
import { getOrInsert } from '../../../support/maps.ts';
import { FIRST_STEP, Synthetic, type Origin, type Span, type StepId } from '../../../trace/format.ts';
import { startsIteration } from '../../../trace/sites.ts';
import { isSameSpan } from '../../../trace/spans.ts';
import type { Located, SourceFile } from '../../../trace/trace.ts';
import type { Value } from '../../../trace/value-reader.ts';
import { syntaxOf, type Syntax } from '../../potential/syntax.ts';
import { isAsync, isUndefined, textOf } from './steps.ts';
import type { Omission, Surroundings } from './surroundings.ts';

/** Code that has one of these words knows that it may be holding a promise. */
const EXPECTS_PROMISE = /\b(?:then|resolves|rejects|eventually)\b|promise|thenable/i;
const TESTS_BY_CALLBACK = /\.(?:filter|some|every|find(?:Last)?(?:Index)?)$/;
const COMPARES = /(?:equals?|\.toBe\w*|\.is|\.same)$/i;
const WRAPPER = /^(?:TS(?:As|NonNull|Satisfies)Expression|ChainExpression|ParenthesizedExpression)$/;

const parsedFiles = (): Map<SourceFile, Syntax | undefined> => new Map();

const isPromise = ({ stream }: Surroundings, value: Value | undefined): boolean =>
  value?.type === 'object' && /^Promise\b/.test(stream.values.typeOf(value).label);

/** The call of an async function records no value, but the function's first step follows it. */
function givesPromise(around: Surroundings, origin: Origin): boolean {
  if (origin < FIRST_STEP) return false;
  const [value, next] = [around.valueOf(origin), around.stream.endOf(origin)];
  if (value !== undefined || around.at(origin)?.site.kind !== 'call') return isPromise(around, value);
  const inside = around.stream.holds(next) && around.stream.controlOf(next) === origin ? around.at(next) : undefined;
  const callee = inside && around.ownerOf(inside);
  return callee !== undefined && isAsync(callee);
}

/** How the code around an expression uses it, if that makes no sense for a promise. */
function misuseOf(node: Node): 'operand' | 'condition' | undefined {
  const parent = parentOf(node)!;
  switch (parent.type) {
    case 'BinaryExpression': {
      const other = parent.left === node ? parent.right : parent.left;
      const isConstant = other.type === 'Literal' && other.value !== null;
      return parent.operator === 'instanceof' || (/^[=!]=/.test(parent.operator) && !isConstant)
        ? undefined
        : 'operand';
    }
    case 'AssignmentExpression':
      return /^(?:\|\||&&|\?\?)?=$/.test(parent.operator) ? undefined : 'operand';
    case 'UnaryExpression':
      return parent.operator === '!' ? 'condition' : /^[-+~]$/.test(parent.operator) ? 'operand' : undefined;
    case 'TemplateLiteral':
    case 'SpreadElement':
      return 'operand';
    case 'LogicalExpression':
      return parent.left === node ? 'condition' : undefined;
    default:
      if (WRAPPER.test(parent.type)) return misuseOf(parent);
      return 'test' in parent && parent.test === node ? 'condition' : undefined;
  }
}

/** A test of a stored promise asks if there is one. That of an async function's own result can only be a mistake. */
function isAlwaysPromise(around: Surroundings, user: Located, origin: Origin): boolean {
  const copies = around.copiesBehind(origin).map((step) => around.at(step));
  const isFresh = (each: Located | undefined): boolean =>
    each?.file === user.file && each.site.owner === user.site.owner && /^(?:write|call)$/.test(each.site.kind);
  if (!copies.every(isFresh) || copies.at(-1)!.site.kind !== 'call') return false;
  const name = copies.length > 1 ? textOf(copies[0]!, copies[0]!.site.target) : undefined;
  if (name === undefined) return true;
  const rest = textOf(user, [user.site.statement[0], around.ownerOf(user)?.site.span[1] ?? Infinity]);
  return ![`await ${name}`, `${name}.then`, `${name}.catch`, `return ${name}`].some((use) => rest.includes(use));
}

/** What came of a step's use of the promise in one of its inputs, if that was a misuse. */
function outcomeOf(around: Surroundings, step: StepId, input: number, origin: Origin): string | undefined {
  const [user, value] = [around.at(step)!, around.valueOf(step)];
  const { site, file } = user;
  if (site.kind === 'read')
    return input === 0 && isUndefined(value) && around.exposed.has(step)
      ? `${around.quote(user)} is undefined`
      : undefined;
  if (startsIteration(site))
    return /^for\s+await/.test(textOf(user, site.statement)) ? undefined : 'it cannot be iterated';
  const syntax = getOrInsert(around.recording.index(parsedFiles), file, () => syntaxOf(file, new Set()));
  const node = syntax?.nodeAt(site.inputs[input]?.at(-1));
  const misuse = node && misuseOf(node);
  if (misuse === 'operand')
    return `${around.quote(user, site.operand)} ${value ? `is ${around.preview(value)}` : 'has it as an operand'}`;
  const isMistake = misuse === 'condition' && !EXPECTS_PROMISE.test(textOf(user, site.statement));
  return isMistake && isAlwaysPromise(around, user, origin) ? 'it counts as true' : undefined;
}

/** The call nearest to the use, which is where an `await` would go. */
function tell(around: Surroundings, use: StepId, span: Span | undefined, origin: Origin, outcome: string): Omission[] {
  // The promise of an async callback comes from the call that was given it.
  for (const step of [use, ...around.copiesBehind(origin), around.stream.ownStep(origin)]) {
    const taker = around.at(step);
    const taken =
      step === use ? span : taker?.site.kind === 'call' ? taker.site.span : taker?.site.inputs.at(-1)?.at(-1);
    if (taker === undefined || taken === undefined) continue;
    const call = around
      .sitesBeside(taker)
      .find(({ site }) => site.kind === 'call' && !startsIteration(site) && isSameSpan(site.span, taken));
    if (call === undefined) continue;
    const located = around.shown(call);
    const isElsewhere = around.shown(around.at(use)!).site.lines[0] !== located.site.lines[0];
    const detail = `${around.quote(located)} is not awaited → Promise, so ${outcome}${isElsewhere ? ` (${around.placeOf(use, located)})` : ''}`;
    return [{ kind: 'no-await', located, step, detail }];
  }
  return [];
}

function misusesAt(around: Surroundings, step: StepId): Omission[] {
  const user = around.at(step);
  if (user === undefined || user.site.kind === 'watch') return [];
  const { site } = user;
  if (site.kind === 'call' && TESTS_BY_CALLBACK.test(around.targetOf(step))) {
    const callback = around.at(around.argumentOf(step));
    const detail = 'its async callback is not awaited → Promise, which counts as true';
    return callback && isAsync(callback) ? [{ kind: 'no-await', located: around.shown(user), step, detail }] : [];
  }
  return around.stream.inputsOf(step).flatMap((given, input) => {
    const origin = around.unbundled(given);
    const outcome = givesPromise(around, origin) ? outcomeOf(around, step, input, origin) : undefined;
    return outcome === undefined ? [] : tell(around, step, site.inputs[input]?.at(-1), origin, outcome);
  });
}

/** The promises that a failed assertion was given, alone or as parts of its value. */
function promisesCompared(around: Surroundings): Origin[] {
  const { finding, stream } = around;
  const [actual] = finding.values;
  const entries = actual?.type === 'object' ? stream.values.stateOf(actual).entries : [];
  const held = entries.filter(({ value, origin }) => around.steps.has(origin) && isPromise(around, value));
  const parts = new Set(finding.roots);
  for (const part of parts) {
    const isBundle = around.steps.has(part) && stream.siteOf(part) <= Synthetic.Builtin;
    if (isBundle && !givesPromise(around, part)) for (const input of stream.inputsOf(part)) parts.add(input);
  }
  const given = [...parts].filter((part) => givesPromise(around, part));
  // Two promises are compared to see if they are the same one.
  return given.filter((part) => around.at(part)?.site.kind === 'argument').length > 1
    ? []
    : [...given, ...held.map(({ origin }) => origin)];
}

function compared(around: Surroundings): Omission[] {
  const { finding } = around;
  const [use] = finding.steps;
  const assertion = around.at(use);
  const expected = finding.kind === 'comparison' ? finding.expected : undefined;
  const compares = finding.kind === 'comparison' || (finding.kind === 'error' && COMPARES.test(around.targetOf(use)));
  if (!compares || assertion === undefined || isPromise(around, expected)) return [];
  if (EXPECTS_PROMISE.test(textOf(assertion, assertion.site.statement))) return [];
  const outcome = `the assertion compares a promise${expected ? ` with ${around.preview(expected)}` : ''}`;
  return promisesCompared(around).flatMap((origin) => tell(around, use, undefined, origin, outcome));
}

export function missingAwaits(around: Surroundings): Omission[] {
  return [...compared(around), ...[...around.steps].flatMap((step) => misusesAt(around, step))];
}
