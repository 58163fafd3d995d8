// Which variable, or which key of which object, a step reads or writes.
import { FIRST_STEP, ObjectKind, type Origin, type StepId } from '../../../trace/format.ts';
import { isDeletion, startsIteration } from '../../../trace/sites.ts';
import type { Located } from '../../../trace/trace.ts';
import type { Value } from '../../../trace/value-reader.ts';
import { ADDER, MUTATOR } from '../../potential/changes.ts';
import { isUndefined, textOf, type Steps } from './steps.ts';
import type { Surroundings } from './surroundings.ts';

/** A variable goes by its name, which only its scope makes exact. Without a key, all of an object is meant. */
export type Place = { name: string } | { object: number; key?: string };

export interface Read {
  step: StepId;
  place: Place;
  /** For a variable, a step whose code can name it. */
  namedAt?: StepId;
  /** The code that was read, for a sentence, and what it gave. */
  text: string;
  value: Value | undefined;
  /** Whether nothing had been put there yet, and that has reached the criterion. */
  isUnset: boolean;
}

export const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const METHOD = /\??\.\s*([\w$]+)$/;
const KEYED = /^(?:get|has|set|add|delete)$/;
const READS_ARGUMENT = /^(?:Object\.(?:keys|values|entries)|JSON\.stringify|Array\.from|Promise\.all\w*|Map|Set)$/;
/** Of a criterion's value, so many objects count as read. */
const MOST_PARTS = 50;

/** Its id, or where values were not recorded the negated step that made it. */
function objectAt(steps: Steps, origin: Origin): number | undefined {
  const copies = steps.copiesBehind(origin);
  const value = copies.map((step) => steps.valueOf(step)).find(Boolean);
  if (value !== undefined) return value.type === 'object' ? value.id : undefined;
  return copies.length > 0 ? -copies.at(-1)! : undefined;
}

export function keyOf(value: Value | undefined): string | undefined {
  if (value?.type === 'object') return `object ${value.id}`;
  return value?.type === 'primitive' ? String(value.value) : value && 'text' in value ? value.text : undefined;
}

/** The key of a read or a write; nothing if it was worked out in place. */
function keyAt(steps: Steps, step: StepId): string | undefined {
  const located = steps.at(step)!;
  const { site } = located;
  const text = textOf(located, site.target ?? site.span);
  const [, computed] = /\[([^[\]]*)\]$/.exec(text) ?? [];
  // A part of a pattern starts with its key.
  if (computed === undefined) return (/\.\s*([\w$#]+)$/.exec(text) ?? /^([\w$]+)/.exec(text))?.[1];
  if (/^(?:\d+|'[^']*'|"[^"]*")$/.test(computed)) return computed.replace(/^['"]|['"]$/g, '');
  const input = site.inputs.findIndex((spans) => textOf(located, spans.at(-1)) === computed);
  return input < 0 ? undefined : keyOf(steps.valueOf(steps.unbundled(steps.stream.inputsOf(step)[input])));
}

/** The origin of the object that a write changes. Of `a[k].b`, its inputs have `a` and `k` too. */
function baseOf(steps: Steps, write: StepId): Origin {
  const located = steps.at(write)!;
  const { inputs, address, span, target = span } = located.site;
  const end = target[0] + textOf(located, target).search(/(?:\[[^[\]]*\]|\.\s*[\w$#]+)$/);
  const input = inputs
    .slice(0, address)
    .findLastIndex((spans) => spans.some((each) => each[1] <= end && each[0] >= target[0]));
  return steps.stream.inputsOf(write)[input] ?? 0;
}

/** The receiver of a built-in method, with the key if it is one of those of a Map or Set. */
function placeOfCall(steps: Steps, call: StepId, method: string): Place | undefined {
  const receiver = steps.receiverOf(call);
  const [object, value] = [objectAt(steps, receiver), steps.valueOf(receiver)];
  const kind = value?.type === 'object' ? steps.stream.values.typeOf(value).kind : ObjectKind.Array;
  if (object === undefined || kind === ObjectKind.Object || kind === ObjectKind.Opaque) return undefined;
  return { object, key: KEYED.test(method) ? keyOf(steps.valueOf(steps.argumentOf(call))) : undefined };
}

/** The method by which a call may change its receiver, or `assign` for `Object.assign`. */
export function mutatorOf(located: Located): string | undefined {
  const target = located.site.kind === 'call' ? textOf(located, located.site.target) : '';
  const method = METHOD.exec(target)?.[1] ?? '';
  return MUTATOR.test(method) || target === 'Object.assign' ? method : undefined;
}

export function placeWritten(steps: Steps, step: StepId): Place | undefined {
  const located = steps.at(step)!;
  const method = mutatorOf(located);
  if (method !== undefined && method !== 'assign') return placeOfCall(steps, step, method);
  if (method === undefined && !located.site.address && !isDeletion(located.site)) return { name: steps.targetOf(step) };
  const object = objectAt(steps, method ? steps.argumentOf(step) : baseOf(steps, step));
  // A key that is not known matches only a read of the whole object.
  return object === undefined ? undefined : { object, key: method ? undefined : (keyAt(steps, step) ?? '[]') };
}

function readOfProperty(around: Surroundings, step: StepId): Read[] {
  const inputs = around.stream.inputsOf(step);
  const [object, key, value] = [objectAt(around, inputs[0]), keyAt(around, step), around.valueOf(step)];
  if (object === undefined || key === undefined) return [];
  const isUnset = isUndefined(value) && around.exposed.has(step);
  const place = { object, key: /^(?:length|size)$/.test(key) ? undefined : key };
  return [{ step, place, text: around.quote(around.at(step)!), value, isUnset }];
}

function readOfCall(around: Surroundings, step: StepId): Read[] {
  const [located, target] = [around.at(step)!, around.targetOf(step)];
  const method = METHOD.exec(target)?.[1];
  const inputs = around.stream.inputsOf(step);
  const isWhole = startsIteration(located.site) || READS_ARGUMENT.test(target);
  if (!isWhole && (method === undefined || ADDER.test(method))) return [];
  const [holder, index] = startsIteration(located.site)
    ? [step, 0]
    : isWhole
      ? [around.argumentOf(step), -1]
      : [step, 1];
  const origin = index < 0 ? holder : around.unbundled(inputs[index] ?? 0);
  const object = objectAt(around, origin);
  const place = isWhole ? object !== undefined && { object } : placeOfCall(around, step, method!);
  if (!place) return [];
  const [source, held] = [around.at(holder)!, around.valueOf(origin)];
  const text = around.quote(source, source.site.inputs[index]?.at(-1));
  // The state before the call, which may itself change it.
  const value = held?.type === 'object' ? { ...held, time: around.stream.values.timeOf(step) } : undefined;
  return [{ step, place, text, value, isUnset: false }];
}

function readsOfVariables(around: Surroundings, step: StepId): Read[] {
  const located = around.at(step)!;
  return around.stream.inputsOf(step).flatMap((origin, input) => {
    const span = located.site.inputs[input]?.at(-1);
    const own = textOf(located, span);
    if (!NAME.test(own)) return [];
    // An import has the name of the variable that it stands for only in the file that writes it.
    const isWritten = around.at(origin)?.site.kind === 'write' && NAME.test(around.targetOf(Math.abs(origin)));
    const [name, namedAt] = isWritten ? [around.targetOf(Math.abs(origin)), Math.abs(origin)] : [own, step];
    const isHoisted = Math.abs(origin) < FIRST_STEP;
    const value = around.valueOf(origin);
    const isBare = isWritten && around.stream.inputsOf(namedAt).length === 0 && isUndefined(value);
    const isUnset = (isHoisted || isBare) && around.exposed.has(step);
    return { step, place: { name }, namedAt, text: around.quote(located, span), value, isUnset };
  });
}

/** A criterion covers the contents of its value; a failed comparison, those under the keys that differ. */
function readsOfCriterion({ finding, stream }: Surroundings): Read[] {
  const keys = finding.kind === 'comparison' ? finding.keys : undefined;
  const [step] = finding.steps;
  const reads: Read[] = [];
  const parts = finding.values.slice(0, 1).map((value) => ({ value, text: finding.expression }));
  for (const { value, text } of parts) {
    if (value?.type !== 'object' || step === undefined) continue;
    const { kind, entries } = stream.values.stateOf(value);
    const isNamed = kind === ObjectKind.Object;
    for (const key of isNamed && keys ? keys : [undefined])
      reads.push({ step, place: { object: value.id, key }, text: `\`${text}\``, value, isUnset: false });
    for (const entry of entries) {
      const key = keyOf(entry.key) ?? '';
      if (entry.value.type === 'object' && parts.length < MOST_PARTS && (!isNamed || (keys?.includes(key) ?? true)))
        parts.push({ value: entry.value, text: isNamed ? `${text}.${key}` : `${text}[${key}]` });
    }
  }
  return reads;
}

/** The nearest to the criterion come first. */
export function readsIn(around: Surroundings): Read[] {
  const ofSteps = [...around.steps].flatMap((step) => {
    const kind = around.at(step)?.site.kind;
    if (kind === undefined) return [];
    const ofObject = kind === 'call' ? readOfCall(around, step) : kind === 'read' ? readOfProperty(around, step) : [];
    return [...ofObject, ...readsOfVariables(around, step)];
  });
  return [...ofSteps, ...readsOfCriterion(around)];
}
