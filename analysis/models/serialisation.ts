// Watches `JSON.stringify` at work, through a replacer. Only that sees what getters, traps and `toJSON` give for each path.
import type { Origin } from '../../trace/format.ts';
import type { Branch } from '../../trace/notes.ts';
import { Callback } from '../calls/callback.ts';
import { calleeOf } from '../calls/callee.ts';
import { frame, passBlanket, type Invocation } from '../calls/invocation.ts';
import { contentsOf, removalsOf } from '../heap/contents.ts';
import { normalKey, type Key } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { append, is, isObject, isPlainArray, peek, peekOwn } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { isCallable } from './common.ts';

/** What the value in the text owes to a `toJSON`, apart from the result of one that is traced. */
function conversionOf(holder: object, key: Key, value: unknown): Origin {
  const stored = peekOwn(holder, key);
  if (is(stored, value)) return 0;
  // Behind a getter or a trap there may have been a date, which is out of sight by now.
  if (stored === undefined) return typeof value === 'string' ? contentsOf([holder], Infinity).origin : 0;
  const method = peek(stored, 'toJSON');
  const isTraced = isCallable(method) && calleeOf(method).tag !== 0;
  return join(originOf(stored, 'toJSON'), isTraced ? 0 : contentsOf([stored], Infinity).origin);
}

export class Serialisation {
  /** What the outermost value depends on, and its paths. */
  root: Omit<Branch, 'key'> | undefined = undefined;
  readonly #call: Invocation;
  readonly #replacer: Callback | undefined;
  readonly #origins: Origin[] = [];
  /** The objects that are being written, the innermost last. */
  readonly #open: { object: object; branches: Branch[] }[] = [];
  /** The results of the traced code that has run since the last value, but for the latest, which is in the frame. */
  #results: Origin = 0;
  #hasRunCode = false;

  constructor(call: Invocation) {
    this.#call = call;
    this.#replacer = isCallable(call.args[1]) ? new Callback(call, 1) : undefined;
    // A frame that starts right after its call is taken for the only one under that.
    const entry = call.derive(0);
    call.onEnter = () => {
      this.#results = this.#takeResults();
      this.#hasRunCode = true;
      passBlanket(entry, entry);
    };
    const visit = (holder: object, name: string, value: unknown): unknown => this.#visit(holder, name, value);
    call.replace(1, function (this: object, name: string, value: unknown) {
      return visit(this, name, value);
    });
  }

  /** About how many paths there are. */
  get size(): number {
    return this.#origins.length;
  }

  /** What the whole text depends on. */
  end(): Origin {
    return join(joinAll(this.#origins), this.#takeResults());
  }

  #takeResults(): Origin {
    const results = this.#hasRunCode ? join(this.#results, frame.result) : 0;
    this.#hasRunCode = false;
    this.#results = 0;
    return results;
  }

  #visit(holder: object, name: string, found: unknown): unknown {
    const call = this.#call;
    const open = this.#open;
    const key = normalKey(name) as Branch['key'];
    while (open.length > 0 && open[open.length - 1].object !== holder) open.length--;
    const stored = this.root === undefined ? call.origin(0) : originOf(holder, key);
    let origin = join(stored, join(this.#takeResults(), conversionOf(holder, key, found)));
    let value = found;
    if (this.#replacer !== undefined) {
      value = this.#replacer.run(holder, [name, found], call.step, call.derive(origin));
      origin = frame.result;
      this.#takeResults();
    }
    const branch: Branch = { key, origin, branches: [] };
    if (open.length > 0) append(open[open.length - 1].branches, branch);
    this.root ??= branch;
    append(this.#origins, origin);
    if (typeof value === 'object' && isObject(value)) this.#enter(value, branch.branches);
    return value;
  }

  #enter(object: object, branches: Branch[]): void {
    append(this.#open, { object, branches });
    append(this.#origins, removalsOf(object));
    if (!isPlainArray(object)) return;
    const origin = originOf(object, 'length');
    append(branches, { key: 'length', origin, branches: [] });
    append(this.#origins, origin);
  }
}
