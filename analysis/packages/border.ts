// Where the program calls into a package, and where a package calls the program back.
import { Boundary, FunctionFlag, type Origin } from '../../trace/format.ts';
import { escape } from '../calls/callee.ts';
import { frame, type Finish, type Invocation, type Token } from '../calls/invocation.ts';
import { attachCell, Cell, cellOf } from '../calls/promises.ts';
import { isObject, isPromise, peek } from '../intrinsics.ts';
import { noteHandingOver, noteUntracedCall } from '../record/redaction.ts';
import { guess, join } from '../record/steps.ts';
import { visitPackage } from '../stores/drivers.ts';
import { Fold } from './fold.ts';
import { tieToDependencies } from './frameworks.ts';
import { notePackage } from './names.ts';
import { originOfResolution } from './resolvers.ts';

/** A promise is settled by what the package goes on to decide after the call has returned. */
function awaitDecisions(fold: Fold, promise: object): void {
  if (cellOf(promise) === undefined) attachCell(promise, new Cell(0));
  const cell = cellOf(promise)!;
  const { fill } = cell;
  cell.fill = (value) => fold.outcome(join(cell.origin, fill?.(value) ?? 0));
}

/** Only `await` shows how the engine calls the `then` of an object, so elsewhere the value has to tell where it is from. */
function awaitUnseen(thenable: object, then: unknown, origin: Origin): void {
  escape(then, origin, Boundary.None);
  const cell = new Cell(origin);
  cell.fill = (value) => originOfResolution(value, origin) ?? guess(Boundary.Untraced, origin);
  attachCell(thenable, cell);
}

/**
 * Begins a call of the program's into the function or class of a package with this tag. `prepare` then passes the
 * arguments as for any traced callee, and gives what tells the origin of its result.
 */
export function callPackage(call: Invocation, tag: number, prepare: () => Finish): Finish {
  for (let i = 0; i < call.args.length; i++) noteHandingOver(call.args[i]);
  notePackage(call.step, tag);
  const fold = call.open(new Fold(call.step, tag & FunctionFlag.Generator ? tag : 0, call.args, tag));
  if (fold.isOfFramework) tieToDependencies(call.args, call.origins);
  fold.isUnderway = true;
  fold.isMethodCall = call.receiver !== undefined;
  const finish = prepare();
  return visitPackage(call, fold, (result: unknown) => {
    fold.isUnderway = false;
    noteUntracedCall();
    const origin = fold.outcome(finish(result as never));
    const then = isObject(result) && !isPromise(result) ? peek(result, 'then') : undefined;
    if (isPromise(result)) awaitDecisions(fold, result as object);
    else if (typeof then === 'function') awaitUnseen(result as object, then, origin);
    return origin;
  });
}

/** The token for a package's call of a function of the program's, whose own is `token`. */
export function tokenOfCallback(fold: Fold, token: Token): Token {
  fold.hasCalledBack = true;
  if (token !== 0) return token;
  return {
    done(result) {
      fold.isVerdict = typeof result === 'boolean' || typeof result === 'number';
      return (fold.answer = frame.result);
    },
  };
}
