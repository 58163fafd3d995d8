// Recorded values as text, much as Node prints them.
import { clip } from '../support/wording.ts';
import { EntryKind, ObjectKind, type Origin } from './format.ts';
import { indexIn, lengthIn, type Entry, type Value, type ValueLog } from './value-reader.ts';

const DEEPEST = 3;
/** With less room than this, a cut text would say nothing. */
const LEAST_ROOM = 14;
/** With less, the length of a cut string is left out. */
const ROOM_FOR_LENGTH = 48;

/** It takes no more than `room` characters, unless even its shortest form does. */
export function preview(log: ValueLog, value: Value, room = 60, depth = 0): string {
  switch (value.type) {
    case 'primitive':
      return Object.is(value.value, -0) ? '-0' : String(value.value);
    case 'string':
      return previewString(value, Math.max(room, LEAST_ROOM));
    case 'bigint':
      return `${value.text}n`;
    case 'symbol':
      return value.text;
    case 'object':
      return previewObject(log, value, room, depth);
    default:
      return value.type === 'accessor' ? '(getter)' : '(absent)';
  }
}

function previewString({ text, length }: Value & { type: 'string' }, room: number): string {
  const whole = JSON.stringify(text);
  if (text.length === length && whole.length <= room) return whole;
  const suffix = room < ROOM_FOR_LENGTH && text !== '' ? '' : ` (${length} characters)`;
  const cutAt = (end: number): string => JSON.stringify(`${text.slice(0, end)}…`) + suffix;
  let end = Math.min(text.length, room);
  while (end > 0 && cutAt(end).length > room) end--;
  return cutAt(end);
}

/** The log tells the private names of different classes apart by a number. Nothing for any other key. */
export const privateNameOf = (key: string): string | undefined => /^(#[^@\s]+)@\d+$/.exec(key)?.[1];

export const isShown = ({ kind, value }: Entry): boolean => kind !== EntryKind.Hidden && value.type !== 'absent';

/** An element of React's is shown by its tag, since its first entries are the same in all. */
function previewElement(log: ValueLog, value: Value & { type: 'object' }): string | undefined {
  const [mark, type] = log.stateOf(value, 2).entries as Partial<Entry[]>;
  if (mark?.value.type !== 'symbol' || !/^Symbol\(react\.(transitional\.)?element\)$/.test(mark.value.text) || !type)
    return undefined;
  const component =
    type.value.type === 'object' ? /^(?:function|class) (\w+)/.exec(log.typeOf(type.value).label)?.[1] : undefined;
  const tag = type.value.type === 'string' ? type.value.text : component;
  return tag === undefined ? '<…>' : `<${tag} …>`;
}

function previewObject(log: ValueLog, value: Value & { type: 'object' }, room: number, depth: number): string {
  // An entry takes three characters at least, with its comma.
  const state = log.stateOf(value, Math.max(Math.ceil(room / 3), 2));
  const { label, kind, entries, size, isPartial, summary } = state;
  if (summary) return clip(summary, Math.max(room, 2 * LEAST_ROOM));
  if (kind === ObjectKind.Opaque) return clip(label, Math.max(room, 2 * LEAST_ROOM)) || '{…}';
  const element = label === '' ? previewElement(log, value) : undefined;
  if (element !== undefined) return element;
  const isList = kind === ObjectKind.Array;
  const prefix = label && `${label} `;
  if (state.isStale || summary === '') return `${prefix}${isList ? '[…]' : '{…}'}`;

  const shown = entries.filter(isShown);
  if (isList) shown.sort((a, b) => indexIn(a.key) - indexIn(b.key));
  const total = isList && lengthIn(entries) < Infinity ? lengthIn(entries) : size;
  const textOf = (parts: string[]): string => {
    const left = total - parts.length;
    const count = parts.length > 0 ? ` ${left} more` : isList ? ` ${left} ${left === 1 ? 'item' : 'items'}` : '';
    const all = (isPartial ? [...parts, '…'] : left > 0 ? [...parts, `…${count}`] : parts).join(', ');
    return prefix + (isList ? `[${all}]` : all === '' ? '{}' : `{ ${all} }`);
  };
  const partOf = ({ key, value: held, kind: entryKind }: Entry, left: number): string => {
    if (kind === ObjectKind.Set || (isList && indexIn(key) >= 0)) return preview(log, held, left, depth + 1);
    const text = key.type === 'string' && entryKind === EntryKind.Property ? key.text : '';
    const bare = /^[\w$]+$/.test(text) ? text : privateNameOf(text);
    const name = `${bare ?? preview(log, key, 24, DEEPEST - 1)}${entryKind === EntryKind.Member ? ' =>' : ':'} `;
    return name + preview(log, held, left - name.length, depth + 1);
  };

  const parts: string[] = [];
  let left = depth < DEEPEST ? room - prefix.length - (isList ? 2 : 4) : 0;
  for (; parts.length < shown.length && left > 0; left -= parts.at(-1)!.length + 2) {
    const after = total - parts.length - 1;
    parts.push(partOf(shown[parts.length], left - (after > 0 ? `, … ${after} more`.length : 0)));
  }
  const longest = textOf(parts);
  while (parts.length > 0 && textOf(parts).length > room) parts.pop();
  // To say how many were left out may take more room than they do.
  return textOf(parts).length < longest.length ? textOf(parts) : longest;
}

/** The origins of all that a value held when it was recorded. */
export function contentsOf(log: ValueLog, root: Value): Origin[] {
  const origins: Origin[] = [];
  const seen = new Set<number>();
  for (const queue = [root]; queue.length > 0;) {
    const value = queue.pop()!;
    if (value.type !== 'object' || seen.has(value.id)) continue;
    seen.add(value.id);
    const { entries, clobbers } = log.stateOf(value);
    for (const clobber of clobbers) origins.push(clobber);
    for (const entry of entries) {
      origins.push(entry.origin);
      queue.push(entry.key, entry.value);
    }
  }
  return origins;
}
