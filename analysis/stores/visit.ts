// One call into a database or a cache. What it is given is kept, and what it gives back is matched with that by value.
import { Boundary, type Origin } from '../../trace/format.ts';
import type { Invocation } from '../calls/invocation.ts';
import type { Cell } from '../calls/promises.ts';
import { shadowOf } from '../heap/shadow.ts';
import { originOf, setSlot } from '../heap/slots.ts';
import { append, isObject, peekOwn, SafeWeakMap } from '../intrinsics.ts';
import { guess, join } from '../record/steps.ts';
import { nameOf, rowsGivenTo, rowsIn, textOf, type Field, type HeldField, type Statement } from './rows.ts';
import { parseSql } from './sql.ts';
import type { Store } from './store.ts';

/** A constructor may take the database first. */
const LEADING_ARGUMENTS = 2;

const prepared = new SafeWeakMap<object, Statement>();
let visits = 0;

/** The statement that a call is given, or that its receiver was prepared with. */
export function statementOf({ args, origins, receiver }: Invocation): Statement | undefined {
  for (let index = 0; index < args.length && index < LEADING_ARGUMENTS; index++) {
    const sql = parseSql(args[index]);
    if (sql !== undefined) return { sql, origin: origins[index], index };
  }
  return isObject(receiver) ? prepared.get(receiver) : undefined;
}

export class Visit {
  readonly #store: Store;
  readonly #call: Invocation;
  readonly #statement: Statement | undefined;
  readonly #number = ++visits;
  /** What says which values are wanted, such as a key. */
  readonly #question: Field[] = [];
  readonly #isFromStore: (origin: Origin) => boolean;

  /** `isFromStore` tells a value that the store gave from one that traced code has only passed along. */
  constructor(
    store: Store,
    call: Invocation,
    statement: Statement | undefined,
    isFromStore: (origin: Origin) => boolean,
  ) {
    this.#store = store;
    this.#call = call;
    this.#statement = statement;
    this.#isFromStore = isFromStore;
    const rows = rowsGivenTo(call, statement);
    for (let i = 0; i < rows.length; i++) for (let j = 0; j < rows[i].length; j++) append(this.#question, rows[i][j]);
    if (statement?.sql.isQuery !== true) store.put(rows, this.#number);
  }

  /** Takes the result of the call, and gives its origin. */
  returned(result: unknown, origin: Origin): Origin {
    if (result === this.#call.receiver) return origin;
    const statement = this.#statement;
    if (statement !== undefined && statement.index >= 0 && isObject(result))
      prepared.set(result, { ...statement, index: -1 });
    return this.#call.constructs ? origin : this.match(result, origin);
  }

  /** For the cell of a promise that the call has given. */
  matchSettled(cell: Cell): void {
    const { fill } = cell;
    cell.fill = (value) => this.match(value, join(cell.origin, fill?.(value) ?? 0));
  }

  /** Gives the parts of a value that has come back their origins, and returns that of the value itself. */
  match(value: unknown, origin: Origin): Origin {
    const text = textOf(value);
    if (text !== undefined) return value === undefined ? origin : this.#matchPlain(text, origin);
    const rows = rowsIn([value], [origin]);
    for (let i = 0; i < rows.length; i++) {
      const { holder, fields, origin: outer } = rows[i];
      const stored: HeldField[] = [];
      for (let j = 0; j < fields.length; j++)
        if (this.#isFromStore(fields[j].origin || outer)) append(stored, fields[j]);
      this.#store.match(stored, this.#question, this.#number, ({ key }, source) => {
        const matched = guess(Boundary.Store, this.#call.step, source, originOf(holder, key));
        setSlot(shadowOf(holder), key, matched, peekOwn(holder, key));
      });
    }
    return origin;
  }

  /** It is named by the last argument, as in `get(key)`. */
  #matchPlain(text: string, origin: Origin): Origin {
    if (!this.#isFromStore(origin)) return origin;
    const { args, step } = this.#call;
    const field = { name: args.length > 0 ? nameOf(args[args.length - 1]) : '', text, origin };
    let matched = origin;
    this.#store.match([field], this.#question, this.#number, (_, source) => {
      matched = guess(Boundary.Store, step, source, origin);
    });
    return matched;
  }
}
