// Breaks what goes into a store, or comes out of it, into rows: the values that belong together, each with its name.
import { EntryKind, type Origin } from '../../trace/format.ts';
import type { Invocation } from '../calls/invocation.ts';
import { ACCESSOR, forEachEntry } from '../heap/entries.ts';
import { shadowOf, type Key } from '../heap/shadow.ts';
import { append, isDate, isPlainArray, isProxy, isView, lowerCase, SafeSet, sliceText, toText } from '../intrinsics.ts';
import { labelOf } from '../record/labels.ts';
import { join } from '../record/steps.ts';
import type { Sql } from './sql.ts';

export interface Field {
  /** Its key or column, in a form that `userId` and `user_id` share; empty if it has none. */
  name: string;
  /** Its value, in a form that a trip through a store does not change. */
  text: string;
  origin: Origin;
}

/** A field as it was found in an object. */
export interface HeldField extends Field {
  key: Key;
}

export interface HeldRow {
  holder: object;
  /** How the holder was reached. */
  origin: Origin;
  fields: HeldField[];
}

/** The entries that are looked at in one call's arguments, or in one result. */
const MOST_ENTRIES = 1024;
const DEEPEST = 4;
const LONGEST_TEXT = 256;
const LONGEST_NAME = 64;
/** A longer run of digits may be an id that a number cannot hold. */
const LONGEST_NUMBER = 16;
const NULL = '\0';

/** Stores turn numbers into strings, and booleans into numbers. Nothing for a value that has parts. */
export function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return NULL;
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value === 'number' || typeof value === 'bigint') return toText(value);
  if (typeof value !== 'string') return isDate(value) ? labelOf(value) : undefined;
  if (value.length > LONGEST_TEXT)
    return `${value.length} ${sliceText(value, 0, LONGEST_TEXT / 2)}${sliceText(value, -LONGEST_TEXT / 2)}`;
  return value !== '' && value.length < LONGEST_NUMBER && +value === +value ? toText(+value) : value;
}

/** Such a value is often equal to another by chance. */
export const isCommon = (text: string): boolean => text.length <= 1 || text === '-1';

export function nameOf(key: unknown): string {
  if (typeof key !== 'string' || key.length > LONGEST_NAME) return '';
  let name = '';
  // Named parameters start with one of these signs.
  for (let i = 0; i < key.length; i++) name += key[i] === '_' || (i === 0 && key[i] <= '@') ? '' : key[i];
  return lowerCase(name);
}

const hasFields = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isProxy(value) && !isView(value) && !isDate(value);

/** One row for each object that can be reached, the outermost first. */
export function rowsIn(values: unknown[], origins: Origin[]): HeldRow[] {
  const found: (HeldRow & { depth: number })[] = [];
  const seen = new SafeSet<object>();
  const reach = (holder: unknown, origin: Origin, depth: number): void => {
    if (!hasFields(holder) || depth > DEEPEST || seen.has(holder)) return;
    seen.add(holder);
    append(found, { holder, origin, fields: [], depth });
  };
  for (let i = 0; i < values.length; i++) reach(values[i], origins[i], 0);
  for (let i = 0, left = MOST_ENTRIES; i < found.length && left > 0; i++) {
    const { holder, fields, depth, origin: outer } = found[i];
    forEachEntry(holder, shadowOf(holder), left, (key, value, origin, kind) => {
      left--;
      if (kind !== EntryKind.Property || value === ACCESSOR) return;
      const text = textOf(value);
      if (text === undefined) reach(value, origin || outer, depth + 1);
      else append(fields, { key: key as Key, name: nameOf(key), text, origin });
    });
  }
  return found;
}

/** Its plain arguments, and the items of those that are lists. Each is named by the one before, as in `set(key, 1)`. */
function positional({ args, origins }: Invocation, lists: HeldRow[], skipped: number): Field[] {
  const fields: Field[] = [];
  for (let i = 0; i < args.length; i++) {
    const text = i === skipped ? undefined : textOf(args[i]);
    if (text !== undefined) append(fields, { name: i > 0 ? nameOf(args[i - 1]) : '', text, origin: origins[i] });
  }
  for (let i = 0; i < lists.length; i++) {
    const { fields: items, origin } = lists[i];
    for (let j = 0; j < items.length; j++)
      append(fields, { name: '', text: items[j].text, origin: items[j].origin || origin });
  }
  return fields;
}

/** The statement that a call runs. `index` is that of its argument, or -1 if the receiver holds it. */
export interface Statement {
  sql: Sql;
  origin: Origin;
  index: number;
}

function byColumn({ sql, origin }: Statement, parameters: Field[]): Field[][] {
  const rows: Field[][] = [[]];
  for (let i = 0; i < sql.operands.length; i++) {
    const operand = sql.operands[i];
    const name = nameOf(operand.column);
    if (i > 0 && operand.row !== sql.operands[i - 1].row) append(rows, []);
    const row = rows[rows.length - 1];
    if ('literal' in operand) append(row, { name, text: textOf(operand.literal)!, origin });
    else if (operand.parameter < parameters.length) {
      const parameter = parameters[operand.parameter];
      append(row, { name, text: parameter.text, origin: join(parameter.origin, origin) });
    }
  }
  return rows;
}

/** What a call is given. The first row holds what says where the others go, such as a key. */
export function rowsGivenTo(call: Invocation, statement: Statement | undefined): Field[][] {
  const held = rowsIn(call.args, call.origins);
  const lists: HeldRow[] = [];
  for (let i = 0; i < held.length; i++) if (isPlainArray(held[i].holder)) append(lists, held[i]);
  const plain = positional(call, lists, statement?.index ?? -1);
  const rows = statement !== undefined && statement.sql.operands.length > 0 ? byColumn(statement, plain) : [plain];
  for (let i = 0; i < held.length; i++) {
    if (isPlainArray(held[i].holder)) continue;
    const row: Field[] = [];
    for (let j = 0; j < held[i].fields.length; j++) {
      const { name, text, origin } = held[i].fields[j];
      append(row, { name, text, origin: origin || held[i].origin });
    }
    append(rows, row);
  }
  return rows;
}
