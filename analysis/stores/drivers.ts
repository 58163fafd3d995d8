// Packages that turn out to be the way to a store: a call into them leads to a socket, to WebAssembly or to an add-on.
// What the program gives such a package is matched with what it gets from it, whatever the protocol in between.
import type { Finish, Invocation } from '../calls/invocation.ts';
import { cellOf } from '../calls/promises.ts';
import { isObject, peek, SafeMap } from '../intrinsics.ts';
import type { Fold } from '../packages/fold.ts';
import { packageOf } from '../packages/names.ts';
import { Store } from './store.ts';
import { statementOf, Visit } from './visit.ts';

interface Driver {
  store: Store;
  /** Whether the package has been seen to reach out. */
  isKnown: boolean;
  calls: number;
}

/** A driver may connect only after it has been given values, so this many calls into any package are kept. */
const FIRST_CALLS = 32;

const byName = new SafeMap<string | undefined, Driver>();
const byTag = new SafeMap<number, Driver>();
/** The latest call that has reached out. */
let reaching: Fold | undefined;

function driverOf(tag: number): Driver {
  let driver = byTag.get(tag);
  if (driver === undefined) {
    const name = packageOf(tag);
    driver = byName.get(name) ?? { store: new Store(), isKnown: false, calls: 0 };
    byName.set(name, driver);
    byTag.set(tag, driver);
  }
  return driver;
}

/** The work for this call has left traced code, for something that may keep values. */
export function reachedOut(fold: Fold | undefined): void {
  if (fold === undefined || fold === reaching || fold.entry === 0) return;
  reaching = fold;
  driverOf(fold.entry).isKnown = true;
}

/** Adds matching by value to a call into a package. */
export function visitPackage(call: Invocation, fold: Fold, finish: Finish): Finish {
  const driver = driverOf(fold.entry);
  if (!driver.isKnown && ++driver.calls > FIRST_CALLS) return finish;
  const { receiver, step } = call;
  const visit = new Visit(
    driver.store,
    call,
    statementOf(call),
    (origin) => driver.isKnown && (origin === 0 || origin > step),
  );
  // A query builder does its work when it is awaited.
  const builder = isObject(receiver) && call.callee === peek(receiver, 'then') ? cellOf(receiver) : undefined;
  if (builder !== undefined) visit.matchSettled(builder);
  return (result) => {
    const origin = finish(result);
    const cell = builder === undefined ? cellOf(result) : undefined;
    if (cell !== undefined) visit.matchSettled(cell);
    return cell === undefined && reaching === fold ? visit.returned(result, origin) : origin;
  };
}
