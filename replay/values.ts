// What the code at a position can name, and the parts of each value, as they were then.
import { copiesBehind } from '../trace/copies.ts';
import { EntryKind, FIRST_STEP, ObjectKind, type Origin, type StepId } from '../trace/format.ts';
import { framesOf, type Variable } from '../trace/frames.ts';
import { keepingAt } from '../trace/missing.ts';
import { isShown, preview, privateNameOf } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import type { Located, Moment, Stream } from '../trace/trace.ts';
import { indexIn, lengthIn, type Entry, type ObjectState, type Value } from '../trace/value-reader.ts';

/** One frame of a stack, as it is once the step `now` is done. */
export interface Viewpoint extends Moment {
  recording: Recording;
  now: StepId;
}

/** A value, with the variable or the property that holds it. */
export interface Held {
  name: string;
  /** An expression that gives it, if there is one. */
  path?: string;
  /** Nothing if it was not recorded. */
  value: Value | undefined;
  origin: Origin;
  scope?: Variable['scope'];
  /** Set for an entry of a Map or a Set. */
  isMember?: boolean;
  property?: { object: Value & { type: 'object' }; key: Entry['key'] };
}

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const heldIn = ({ name, value, step, scope }: Variable): Held => ({ name, path: name, value, origin: step, scope });

function valueNow({ stream, now }: Viewpoint, origin: StepId): Value | undefined {
  const value = stream.values.valueOf(origin);
  // An object may have changed since the values ended.
  return value?.type === 'object' && keepingAt(stream, now).isPastBudget
    ? undefined
    : value && stream.values.asOf(value, now);
}

/** For each name, the sites that have an input which is just that name, with the index of that input. */
function usesOfNames({ trace }: Recording): Map<string, Map<number, number>> {
  const uses = new Map<string, Map<number, number>>();
  for (const { id, site, file } of trace.sites.filter((each) => each !== undefined))
    site.inputs.forEach(([span, other], input) => {
      const name = span && !other && span[1] - span[0] < 100 ? file.source.text.slice(...span) : '';
      if (IDENTIFIER.test(name)) uses.set(name, (uses.get(name) ?? new Map<number, number>()).set(id, input));
    });
  return uses;
}

const locatedAt = ({ recording, stream, step }: Viewpoint): Located => recording.trace.sites[stream.siteOf(step)]!;

/** No step writes `this`, so it is known only if some step of the frame has used it. */
function receiverAt(viewpoint: Viewpoint): Held | undefined {
  const { recording, stream, step } = viewpoint;
  const { site, file } = locatedAt(viewpoint);
  const uses = recording.index(usesOfNames).get('this') ?? new Map<number, number>();
  const isOwn = (id: number): boolean =>
    recording.trace.sites[id]!.file === file && recording.trace.sites[id]!.site.owner === site.owner;
  if (![...uses.keys()].some(isOwn)) return undefined;
  const calls = framesOf(recording).callsIn(stream);
  const frame = calls.frameOf(step);
  for (let at = calls.first[frame]; at <= calls.lastOf(frame); at = stream.endOf(at)) {
    const input = uses.get(stream.siteOf(at));
    if (input === undefined || calls.frameOf(at) !== frame) continue;
    const given = stream.inputsOf(at)[input];
    // In a getter or a setter it stands for the access, whose first input is the object.
    const origin = given < 0 ? stream.inputsOf(-given)[0] : given;
    const value = origin >= FIRST_STEP ? valueNow(viewpoint, origin) : undefined;
    return { name: 'this', path: 'this', value: value?.type === 'object' ? value : undefined, origin, scope: 'local' };
  }
  return undefined;
}

/** No step writes an import either. One of a constant is known from any use of it in the file. */
function importAt(viewpoint: Viewpoint, name: string): Held | undefined {
  const { recording, stream, now } = viewpoint;
  const { sites } = recording.trace;
  const [{ file }, facts] = [locatedAt(viewpoint), recording.facts.scopes()];
  const { counts, first } = recording.counts.get(stream)!;
  for (const [id, input] of recording.index(usesOfNames).get(name) ?? []) {
    if (counts[id] === 0 || sites[id]!.file !== file) continue;
    const origin = stream.inputsOf(first[id])[input];
    const writer = origin >= FIRST_STEP && origin <= now ? sites[stream.siteOf(origin)] : undefined;
    const isConstant = writer && facts.variables[facts.sites[writer.id]?.writes ?? -1]?.isConstant;
    if (isConstant && writer.file !== file) return { name, path: name, value: valueNow(viewpoint, origin), origin };
  }
  return undefined;
}

export function variablesAt(viewpoint: Viewpoint): Held[] {
  const variables = framesOf(viewpoint.recording).variablesAt(viewpoint, viewpoint.now).map(heldIn);
  return [...variables, receiverAt(viewpoint) ?? []].flat();
}

export function variableNamed(viewpoint: Viewpoint, name: string): Held | undefined {
  if (name === 'this') return receiverAt(viewpoint);
  const [variable] = framesOf(viewpoint.recording).variablesAt(viewpoint, viewpoint.now, name);
  return variable ? heldIn(variable) : importAt(viewpoint, name);
}

/** Whether its entries can be believed. */
export const isReadable = ({ kind, isStale, summary }: ObjectState): boolean =>
  kind !== ObjectKind.Opaque && !isStale && summary === undefined;

function nameOf(stream: Stream, { key, kind }: Entry): { name: string; accessor?: string } {
  const shown = preview(stream.values, key);
  if (kind === EntryKind.Member) return { name: shown };
  if (key.type !== 'string') return { name: shown, accessor: key.type === 'primitive' ? `[${shown}]` : undefined };
  const name = privateNameOf(key.text) ?? key.text;
  const isPlain = IDENTIFIER.test(name) || name !== key.text;
  return { name, accessor: isPlain ? `.${name}` : `[${JSON.stringify(name)}]` };
}

/** The log has no value for a private field that has only its first one, but the step that wrote it has. */
function privateValue(viewpoint: Viewpoint, { origin }: Entry): Value | undefined {
  const { recording, stream } = viewpoint;
  const [write] = copiesBehind(stream, recording.trace.sites, origin);
  const isWrite = write !== undefined && recording.trace.sites[stream.siteOf(write)]?.site.kind === 'write';
  return isWrite ? valueNow(viewpoint, write) : undefined;
}

export interface Parts {
  state: ObjectState;
  /** Elements, properties and members, and then private fields and the length. */
  parts: Held[];
}

export function partsOf(
  viewpoint: Viewpoint,
  { value: object, path }: Pick<Held, 'value' | 'path'>,
): Parts | undefined {
  if (object?.type !== 'object') return undefined;
  const { stream } = viewpoint;
  const state = stream.values.stateOf(object);
  if (!isReadable(state)) return { state, parts: [] };
  const partOf = (entry: Entry, value: Value | undefined): Held => {
    const { name, accessor } = nameOf(stream, entry);
    return {
      name,
      path: path && accessor && path + accessor,
      value,
      origin: entry.origin,
      property: { object, key: entry.key },
      isMember: entry.kind === EntryKind.Member,
    };
  };
  const shown = state.entries.filter(isShown);
  const placeOf = ({ key }: Entry): number => (indexIn(key) < 0 ? Number.MAX_VALUE : indexIn(key));
  if (state.kind === ObjectKind.Array) {
    shown.sort((a, b) => placeOf(a) - placeOf(b));
    // The log has only the start of a long array that untraced code has made, and does not tell its rest from holes.
    state.isPartial ||= shown.filter(({ key }) => indexIn(key) >= 0).length < lengthIn(state.entries);
  }
  const parts = shown.map((entry) => partOf(entry, entry.value));
  const isCollection = state.kind === ObjectKind.Map || state.kind === ObjectKind.Set;
  for (const entry of state.entries) {
    const name = entry.kind === EntryKind.Hidden && entry.key.type === 'string' ? entry.key.text : '';
    const count = (value: number): Held => partOf(entry, { type: 'primitive', value });
    if (privateNameOf(name)) parts.push(partOf(entry, privateValue(viewpoint, entry)));
    else if (name === 'length' && state.kind === ObjectKind.Array) parts.push(count(lengthIn(state.entries)));
    else if (name === 'size' && isCollection && !state.isPartial) parts.push(count(state.size));
  }
  return { state, parts };
}
