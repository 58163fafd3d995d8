// React and Vue leave on each element the props that it was rendered from. Those tell what no write to the DOM does:
// which prop kept an attribute away, which child came out empty, and how long a list was.
import type { Origin } from '../../trace/format.ts';
import { originOf } from '../heap/slots.ts';
import { hasOwn, isObject, isPlainArray, isProxy, keys, peekOwn, startsWith } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { behindProxy } from './libraries.ts';
import { attributeKey, type DomNode } from './nodes.ts';

/** React ends the names of its properties with a random text. */
function reactProperty(prefix: string): (node: DomNode) => unknown {
  let name = prefix;
  return ({ object }) => {
    const holder = behindProxy(object) as object;
    if (hasOwn(holder, name)) return peekOwn(holder, name);
    const names = keys(holder);
    for (let i = 0; i < names.length; i++) if (startsWith(names[i], prefix)) return peekOwn(holder, (name = names[i]));
    return undefined;
  };
}

const reactProps = reactProperty('__reactProps$');
const fiberOf = reactProperty('__reactFiber$');

type Visit = (origin: Origin, value: unknown) => void;

/** Visits the props that set the attribute with this key; all but the children and handlers if there is no key. */
export function forEachProp(node: DomNode, key: string | undefined, visit: Visit): void {
  const props = reactProps(node) ?? peekOwn(peekOwn(behindProxy(node.object), '__vnode'), 'props');
  if (!isObject(props) || isProxy(props)) return;
  const names = keys(props);
  for (let i = 0; i < names.length; i++) {
    const value = peekOwn(props, names[i]);
    const isAttribute = typeof value !== 'function' && names[i] !== 'children' && names[i] !== 'ref';
    if (key === undefined ? isAttribute : attributeKey(names[i]) === key) visit(originOf(props, names[i]), value);
  }
}

function visitChild(holder: unknown, key: string | number, visit: Visit): void {
  const child = peekOwn(holder, key);
  if (isPlainArray(child)) {
    const length = originOf(child, 'length');
    // The list of an element's own children has the origin of its tag throughout.
    if (length !== originOf(holder, key)) visit(join(originOf(holder, key), length), child);
    for (let i = 0; i < child.length; i++) visitChild(child, i, visit);
  } else if (typeof peekOwn(child, 'type') === 'symbol') visitChild(peekOwn(child, 'props'), 'children', visit);
  else if (!isObject(child)) visit(originOf(holder, key), child);
}

/** Visits the children in an element's JSX that are no elements: texts, empty ones, and lists. It looks into fragments. */
export function forEachPlainChild(node: DomNode, visit: Visit): void {
  const props = reactProps(node);
  if (isObject(props) && !isProxy(props) && hasOwn(props, 'children')) visitChild(props, 'children', visit);
}

/** The fiber of an element or of a text has its node as its `stateNode`. */
const isOfNode = (fiber: unknown): boolean =>
  typeof peekOwn(fiber, 'type') === 'string' || typeof peekOwn(fiber, 'memoizedProps') === 'string';

function hasUneven(parent: unknown): boolean {
  for (let fiber = peekOwn(parent, 'child'); isObject(fiber); fiber = peekOwn(fiber, 'sibling')) {
    if (isOfNode(fiber)) continue;
    const first = peekOwn(fiber, 'child');
    const isComponent = isObject(peekOwn(fiber, 'type'));
    if (isComponent && (!isObject(first) || isObject(peekOwn(first, 'sibling')))) return true;
    if (hasUneven(fiber)) return true;
  }
  return false;
}

/**
 * Whether a component directly inside an element has given nothing, or several nodes. No props say what else it could
 * have given. React keeps two fibers for each element, and either may be the current one.
 */
export function hasUnevenComponent(node: DomNode): boolean {
  const fiber = fiberOf(node);
  return hasUneven(fiber) || hasUneven(peekOwn(fiber, 'alternate'));
}
