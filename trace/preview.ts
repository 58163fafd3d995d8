// Recorded values as text, much as Node prints them.
import { EntryKind, ObjectKind, WITHHELD, type Origin } from './format.ts';
import { indexIn, lengthIn, type Entry, type Value, type ValueLog } from './value-reader.ts';

const DEEPEST = 3;

/** `room` is about how many characters it may take. */
export function preview(log: ValueLog, value: Value, room = 60, depth = 0): string {
  switch (value.type) {
    case 'primitive':
      return Object.is(value.value, -0) ? '-0' : String(value.value);
    case 'string': {
      const shown = value.text.slice(0, Math.max(room, 12));
      return shown.length === value.length
        ? JSON.stringify(shown)
        : `${JSON.stringify(`${shown}…`)} (${value.length} characters)`;
    }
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

function previewObject(log: ValueLog, value: Value & { type: 'object' }, room: number, depth: number): string {
  const { label, kind, entries } = log.stateOf(value);
  if (kind === ObjectKind.Opaque) return label || '{…}';
  const isList = kind === ObjectKind.Array;
  const shown = entries.filter((entry) => entry.kind !== EntryKind.Hidden && entry.value.type !== 'absent');
  if (isList) shown.sort((a, b) => indexIn(a.key) - indexIn(b.key));

  const part = ({ key, value: held, kind: entryKind }: Entry, left: number): string => {
    const text = preview(log, held, left, depth + 1);
    if (kind === ObjectKind.Set || (isList && indexIn(key) >= 0)) return text;
    const name =
      key.type === 'string' && entryKind === EntryKind.Property && /^[\w$]+$/.test(key.text)
        ? key.text
        : preview(log, key, 20, DEEPEST);
    return `${name}${entryKind === EntryKind.Member ? ' =>' : ':'} ${text}`;
  };
  const parts: string[] = [];
  for (
    let left = depth < DEEPEST ? room : 0;
    parts.length < shown.length && left > 0;
    left -= parts.at(-1)!.length + 2
  ) {
    parts.push(part(shown[parts.length], left - 8));
  }
  const total = isList && lengthIn(entries) < Infinity ? lengthIn(entries) : shown.length;
  if (entries.some(({ key }) => key.type === 'string' && key.text.startsWith(WITHHELD))) parts.push('…');
  else if (parts.length < total)
    parts.push(
      parts.length === 0 && !isList
        ? '…'
        : `… ${total - parts.length} ${parts.length > 0 ? 'more' : total === 1 ? 'item' : 'items'}`,
    );
  const body = isList ? `[${parts.join(', ')}]` : parts.length > 0 ? `{ ${parts.join(', ')} }` : '{}';
  return label ? `${label} ${body}` : body;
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
