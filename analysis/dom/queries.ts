// The queries of Testing Library, such as `getByText`, `queryAllByRole` and `findByTestId`.
import type { Origin } from '../../trace/format.ts';
import { failWith } from '../calls/assertions.ts';
import { calleeAt } from '../calls/callee.ts';
import { passBlanket, type Invocation, type Model } from '../calls/invocation.ts';
import { indexOf, isObject, isPlainArray, isPromise, sliceText } from '../intrinsics.ts';
import { deepOrigin, mark, promising } from '../models/common.ts';
import { setExtent } from '../models/lists.ts';
import { join } from '../record/steps.ts';
import { logValue } from '../record/values.ts';
import { extentOf } from './methods.ts';
import { nodeOf, type DomNode } from './nodes.ts';
import { nodesIn } from './parts.ts';
import { asContext, read } from './reading.ts';
import { KINDS, Search } from './search.ts';

function found(call: Invocation, search: Search, asked: Origin, result: unknown): Origin {
  const reasonFor = (element: DomNode): Origin => search.addMatch(read().presence(element), element).origin;
  const element = nodeOf(result);
  if (element !== undefined) return call.derive(asContext(join(asked, reasonFor(element))));
  const elements = isPlainArray(result) ? nodesIn(result) : [];
  // Which element is at an index depends on those before it.
  let before = asked;
  for (let i = 0; i < elements.length; i++)
    mark(result as object, i, call.derive(asContext((before = join(before, reasonFor(elements[i]))))));
  const extent =
    elements.length === 0
      ? search.miss().origin
      : extentOf(search.container, elements, (reading, each) => search.addMatch(reading, each), true);
  if (!isPlainArray(result)) return call.derive(asked, extent);
  setExtent(result, call.derive(asked, extent));
  return call.step;
}

function fail(call: Invocation, search: Search, asked: Origin): Origin {
  const { origin, nearest } = search.miss();
  const { step } = call;
  const actual = call.derive(origin, asContext(asked));
  if (nearest === undefined) return failWith({ step, actual });
  const expected = call.derive(asked);
  logValue(actual, nearest.text, true);
  logValue(expected, nearest.wanted, true);
  return failWith({ step, actual, expected, compares: true, subject: `the nearest ${nearest.noun}` });
}

/** Nothing unless `name` is that of a query. One that is not bound to a container takes that as its first argument. */
export function queryModel(name: string, containerOf?: () => DomNode | undefined): Model | undefined {
  const by = indexOf(name, 'By');
  const kind = KINDS.get(sliceText(name, by + 2));
  if (kind === undefined || indexOf(' get getAll query queryAll find findAll ', ` ${sliceText(name, 0, by)} `) < 0)
    return undefined;
  return (call) => {
    const first = containerOf === undefined ? 1 : 0;
    const container = containerOf === undefined ? nodeOf(call.args[0]) : containerOf();
    if (container === undefined) return undefined;
    const search = new Search(container, kind, call.args[first], call.args[first + 1]);
    const asked = (): Origin =>
      join(
        join(call.originsFrom(0), isObject(call.args[first + 1]) ? deepOrigin([call.args[first + 1]]) : 0),
        call.collected,
      );
    call.explain = () => fail(call, search, asked());
    // A function may stand in for the wanted text, and is given each element with its text.
    let texts: Origin = 0;
    call.onEnter = (tag) =>
      passBlanket(call.step, calleeAt(tag).isFolded ? 0 : (texts ||= read().text(container).origin));
    return (result: unknown) => {
      if (!isPromise(result)) return found(call, search, asked(), result);
      // A query gives no `undefined`, so that stands for its rejection.
      const fill = (value: unknown): Origin =>
        value === undefined ? call.explain!() : found(call, search, asked(), value);
      return promising(call, fill)(result);
    };
  };
}
