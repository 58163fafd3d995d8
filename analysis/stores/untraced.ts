// The ways out of traced code that may lead to a store: native add-ons, `node:sqlite` and WebAssembly. A call of
// an add-on, or of any untraced code that is given SQL, is matched by value itself.
import { Boundary } from '../../trace/format.ts';
import type { Finish, Invocation } from '../calls/invocation.ts';
import { attachCell, Cell, cellOf } from '../calls/promises.ts';
import {
  apply,
  functionText,
  indexOf,
  isPromise,
  isProxy,
  peekOwn,
  SafeWeakMap,
  type AnyFunction,
} from '../intrinsics.ts';
import { reachedOut } from './drivers.ts';
import { Store } from './store.ts';
import { statementOf, Visit } from './visit.ts';

type Kind = 'add-on' | 'WebAssembly' | 'other';

const store = new Store();
const kinds = new SafeWeakMap<object, Kind>();

/** A bound function shows no name in its text, and one of WebAssembly has a number for a name. */
function kindOf(callee: AnyFunction): Kind {
  if (!kinds.has(callee)) {
    const name = peekOwn(callee, 'name');
    const isNative =
      typeof name === 'string' && name !== '' && indexOf(functionText(callee), `${name}() { [native code] }`) >= 0;
    kinds.set(callee, !isNative ? 'other' : +name === +name ? 'WebAssembly' : 'add-on');
  }
  return kinds.get(callee)!;
}

function visitDirectly(call: Invocation, visit: Visit, takesCallback: boolean, finish: Finish): Finish {
  const last = call.args.length - 1;
  const callback = last < 0 ? undefined : call.args[last];
  if (takesCallback && typeof callback === 'function') {
    call.replace(last, function (this: unknown, ...results: unknown[]): unknown {
      visit.match(results, 0);
      return apply(callback, this, results);
    });
  }
  return (result) => {
    const origin = finish(result);
    if (!isPromise(result)) return visit.returned(result, origin);
    if (cellOf(result) === undefined) attachCell(result, new Cell(origin));
    visit.matchSettled(cellOf(result)!);
    return origin;
  };
}

/** Adds matching by value to the approximation of a call, if the callee may be a store. */
export function visitUntraced(call: Invocation, boundary: Boundary, finish: Finish): Finish {
  const { callee, step } = call;
  if (boundary !== Boundary.Untraced || typeof callee !== 'function' || isProxy(callee)) return finish;
  const kind = kindOf(callee);
  const statement = statementOf(call);
  if (kind === 'other' && statement === undefined) return finish;
  if (statement !== undefined || call.args.length > 0) reachedOut(call.fold);
  // It takes only numbers, most of which are addresses.
  if (kind === 'WebAssembly') return finish;
  const visit = new Visit(store, call, statement, (origin) => origin === 0 || origin > step);
  return visitDirectly(call, visit, statement !== undefined && !call.constructs, finish);
}
