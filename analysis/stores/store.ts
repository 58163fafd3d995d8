// What has gone into a store, and which of that a value that comes back is taken to be.
import type { Origin } from '../../trace/format.ts';
import { append, includes, mapped, SafeMap, some, tail } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { isCommon, type Field } from './rows.ts';

/** A row that has gone in. */
interface Write {
  number: number;
  /** The number of the call that gave it. */
  call: number;
  fields: Field[];
  /** What else that call said of where it goes. */
  keys: Field[];
}

/** So many values make a generation, and the latest two generations are kept. */
const GENERATION = 1 << 15;
const WRITES_PER_VALUE = 8;
/** Rows are compared so many fields at a time, and with so many writes, which bounds the work for each. */
const MOST_FIELDS = 32;
const MOST_CANDIDATES = 32;
/** The same name counts for as much as this many other values in common. */
const SAME_NAME = 2;

/** There is always a first one. */
function partsOf<F extends Field>(row: F[]): F[][] {
  const parts: F[][] = [[]];
  for (let i = 0; i < row.length; i++) {
    if (parts[parts.length - 1].length === MOST_FIELDS) append(parts, []);
    append(parts[parts.length - 1], row[i]);
  }
  return parts;
}

/** Whether two fields are likely to hold the same value, and not just equal ones. */
const agree = (a: Field, b: Field): boolean =>
  a.text === b.text && (!isCommon(a.text) || (a.name !== '' && a.name === b.name));

const holds = ({ fields, keys }: Write, field: Field): boolean =>
  some(fields, (each) => agree(each, field)) || some(keys, (each) => agree(each, field));

const contradicts = ({ fields }: Write, field: Field): boolean =>
  field.name !== '' && some(fields, ({ name, text }) => name === field.name && text !== field.text);

/** A write, as it compares with a row that has come back. */
interface Candidate {
  write: Write;
  /** The fields of that row, and of the question that it answers, which the write holds too. */
  shared: Field[];
  isContradicted: boolean;
}

function compare(write: Write, row: Field[], evidence: Field[]): Candidate {
  const shared: Field[] = [];
  for (let i = 0; i < evidence.length; i++) if (holds(write, evidence[i])) append(shared, evidence[i]);
  return { write, shared, isContradicted: some(row, (field) => contradicts(write, field)) };
}

/** The fields of a write that have this value, less those which are known to be for another column of the row. */
function equalFields({ fields }: Write, field: Field, row: Field[]): Field[] {
  const named: Field[] = [];
  const others: Field[] = [];
  for (let i = 0; i < fields.length; i++) {
    const { name, text } = fields[i];
    if (text !== field.text) continue;
    if (name !== '' && name === field.name) append(named, fields[i]);
    else if (name === '' || !some(row, (each) => each.name === name)) append(others, fields[i]);
  }
  return named.length > 0 ? named : others;
}

/** The write that has most in common with the row, and any later one that may have set this field again. */
function sourceOf(field: Field, row: Field[], candidates: Candidate[]): Origin | undefined {
  let best: { score: number; number: number; fields: Field[] } | undefined;
  let latest: typeof best;
  for (let i = 0; i < candidates.length; i++) {
    const { write, shared, isContradicted } = candidates[i];
    const fields = equalFields(write, field, row);
    if (fields.length === 0) continue;
    const hasName = field.name !== '' && fields[0].name === field.name;
    const support = shared.length - (includes(shared, field) ? 1 : 0);
    if (isCommon(field.text) && support === 0 && (!hasName || isContradicted)) continue;
    const match = { score: support + (hasName ? SAME_NAME : 0), number: write.number, fields };
    if (best === undefined || (match.score - best.score || match.number - best.number) > 0) best = match;
    if (hasName && support > 0 && !isContradicted && match.number > (latest?.number ?? 0)) latest = match;
  }
  if (best === undefined) return undefined;
  const origins: Origin[] = [];
  for (let i = 0; i < best.fields.length; i++) append(origins, best.fields[i].origin);
  if (latest !== undefined && latest.number > best.number) append(origins, latest.fields[0].origin);
  return joinAll(origins);
}

export class Store {
  #young = new SafeMap<string, Write[]>();
  #old = new SafeMap<string, Write[]>();
  #size = 0;
  #writes = 0;

  /** Takes the rows of one call, of which the first says where the others go. */
  put(rows: Field[][], call: number): void {
    const keys = partsOf(rows[0])[0];
    for (let i = 0; i < rows.length; i++) {
      const parts = partsOf(rows[i]);
      for (let j = 0; j < parts.length; j++) this.#add(parts[j], i + j === 0 ? [] : keys, call);
    }
  }

  #add(fields: Field[], keys: Field[], call: number): void {
    if (fields.length === 0) return;
    const write = { number: ++this.#writes, call, fields, keys };
    for (let i = 0; i < fields.length; i++) this.#index(fields[i].text, write);
    for (let i = 0; i < keys.length; i++) this.#index(keys[i].text, write);
  }

  #writesOf(text: string): Write[] {
    return this.#young.get(text) ?? this.#old.get(text) ?? [];
  }

  #index(text: string, write: Write): void {
    const known = this.#writesOf(text);
    if (includes(known, write)) return;
    const writes = known.length < WRITES_PER_VALUE ? known : tail(known, 1);
    append(writes, write);
    this.#young.set(text, writes);
    if (++this.#size < GENERATION) return;
    this.#old = this.#young;
    this.#young = new SafeMap();
    this.#size = 0;
  }

  /** The writes that hold any of these values. Those of a rare value come first, and then the latest. */
  #holding(fields: Field[]): Write[] {
    const lists = mapped(fields, ({ text }) => this.#writesOf(text));
    const found: Write[] = [];
    for (let length = 1; length <= WRITES_PER_VALUE; length++) {
      for (let i = 0; i < lists.length; i++) {
        for (let j = length - 1; lists[i].length === length && j >= 0 && found.length < MOST_CANDIDATES; j--)
          if (!includes(found, lists[i][j])) append(found, lists[i][j]);
      }
    }
    return found;
  }

  /** Tells where each field of a row that has come back is taken to be from. `question` is what its call was given. */
  match<F extends Field>(row: F[], question: Field[], call: number, found: (field: F, origin: Origin) => void): void {
    const parts = partsOf(row);
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      const evidence = partsOf(question)[0];
      for (let j = 0; j < part.length; j++) append(evidence, part[j]);
      // That a call shares its own arguments says nothing.
      const candidates = mapped(this.#holding(evidence), (write) =>
        compare(write, part, write.call === call ? part : evidence),
      );
      for (let j = 0; j < part.length; j++) {
        const origin = sourceOf(part[j], part, candidates);
        if (origin !== undefined) found(part[j], origin);
      }
    }
  }
}
