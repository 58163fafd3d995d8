// Reads and writes of the properties of a node. Those that the DOM defines are getters and setters; any other is an
// ordinary slot, such as those in which React keeps its fibers.
import type { Origin } from '../../trace/format.ts';
import { isSpy } from '../calls/boundaries.ts';
import { shadowOf, slotOf, type Forwarder, type Key } from '../heap/shadow.ts';
import { setSlot } from '../heap/slots.ts';
import {
  getPrototypeOf,
  invoke,
  isProxy,
  safeDescriptor,
  SafeMap,
  SafeWeakMap,
  split,
  startsWith,
} from '../intrinsics.ts';
import { access } from '../packages/values.ts';
import { join } from '../record/steps.ts';
import { classOfPrototype, isUntraced } from './classes.ts';
import { focusOrigin, listenTo } from './events.ts';
import { behindProxy } from './libraries.ts';
import { attributeKey, nodeOf, type DomNode } from './nodes.ts';
import { adoptPart, classListOf, datasetOf, listOf, placeOf, styleOf, undivided, type Part } from './parts.ts';
import { read } from './reading.ts';
import { writeAttribute, writeContents, writeField, writeNew } from './writing.ts';

const getters = new SafeWeakMap<object, SafeMap<string, unknown>>();

function findGetter(prototype: object, name: string): unknown {
  let found: unknown;
  for (let each = prototype; classOfPrototype(each) === 'node' && !isProxy(each); each = getPrototypeOf(each)!) {
    const getter = safeDescriptor(each, name)?.get;
    // A spy may stand in the getter's place, and it is a property of the DOM all the same.
    if (getter !== undefined) found ??= isUntraced(getter) && !isSpy(getter) ? getter : null;
  }
  return found;
}

/** The DOM's own getter of a property. It is `null` if the program has replaced that, and nothing if there is none. */
function getterOf(node: DomNode, name: string): unknown {
  const prototype = getPrototypeOf(behindProxy(node.object) as object)!;
  if (!getters.has(prototype)) getters.set(prototype, new SafeMap());
  const known = getters.get(prototype)!;
  if (!known.has(name)) known.set(name, findGetter(prototype, name));
  return known.get(name);
}

/** Only for a getter that changes nothing, and gives the same object to the program. */
function valueOf(node: DomNode, name: string): unknown {
  const getter = getterOf(node, name);
  return getter ? invoke(getter, node.object) : undefined;
}

interface Property {
  read: (node: DomNode, name: string) => Origin;
  write?: (node: DomNode, origin: Origin, name: string) => void;
}

const reflected: Property = {
  read: (node, name) => read().attribute(node, attributeKey(name)).outcome,
  write: (node, origin, name) => writeAttribute(node, attributeKey(name), origin),
};

const ofField = (state: 'value' | 'checked'): Property => ({
  read: (node, name) => (node.field === undefined ? reflected.read(node, name) : read().field(node, state).outcome),
  write: (node, origin, name) =>
    node.field === undefined ? reflected.write!(node, origin, name) : writeField(node, state, origin),
});

const ofPart = (make: (node: DomNode, part: unknown) => Part, attribute?: string): Property => ({
  read(node, name) {
    const part = valueOf(node, name);
    adoptPart(part, () => make(node, part));
    return 0;
  },
  write: (node, origin) => attribute === undefined || writeAttribute(node, attribute, origin),
});

/** That there is no such node is a fact about all the children of `parent`. */
const ofRelative = (parentOf: (node: DomNode) => DomNode | undefined): Property => ({
  read(node, name) {
    const relative = nodeOf(valueOf(node, name));
    if (relative !== undefined) return placeOf(relative);
    return read().children(parentOf(node) ?? node).count;
  },
});

const countChildren = (node: DomNode): Origin => read().children(node).count;

function countBelow(node: DomNode, found: DomNode[]): Origin {
  const reading = read().children(node);
  for (let i = 0; i < found.length; i++) reading.presence(found[i]).gaps(found[i].parent ?? node);
  return reading.count;
}

const PROPERTIES = new SafeMap<string, Property>();

function define(names: string, property: Property): void {
  for (const name of split(names, ' ')) PROPERTIES.set(name, property);
}

define('nodeType ownerDocument namespaceURI defaultView documentElement body head content shadowRoot host', {
  read: () => 0,
});
define('nodeName tagName localName', { read: (node) => node.made });
define('textContent innerText text nodeValue data wholeText', {
  read: (node) => read().text(node).outcome,
  write: writeContents,
});
define('innerHTML', { read: (node) => read().markup(node).outcome, write: writeContents });
define('outerHTML', {
  read: (node) => read().markup(node).outcome,
  write(node, origin) {
    // The node has left its parent by now, so all that is new in its document counts.
    const nodes = nodeOf(valueOf(node, 'ownerDocument'))?.subtree() ?? [];
    for (let i = 0; i < nodes.length; i++) if (nodes[i].parent?.made !== 0) writeNew(nodes[i], origin);
  },
});
define('value valueAsNumber valueAsDate selectedIndex', ofField('value'));
define('checked selected', ofField('checked'));
define('files', { read: (node) => node.used });
define('validity validationMessage willValidate', {
  read: (node) => read().field(node, 'value').field(node, 'checked').attributes(node).outcome,
});
define('parentNode parentElement form', { read: (node) => read().addContext(node.placed).origin });
define('isConnected', { read: (node) => read().presence(node).outcome });
define('activeElement', { read: focusOrigin });
define(
  'firstChild lastChild firstElementChild lastElementChild',
  ofRelative((node) => node),
);
define(
  'nextSibling previousSibling nextElementSibling previousElementSibling',
  ofRelative((node) => node.parent),
);
define('childElementCount', { read: countChildren });
define('length', { read: (node) => read().text(node).outcome });
define(
  'childNodes children',
  ofPart((node, list) => listOf(list, () => countChildren(node))),
);
define(
  'options elements rows cells tBodies',
  ofPart((node, list) => listOf(list, (found) => countBelow(node, found))),
);
define(
  'selectedOptions',
  ofPart((node) => undivided(() => read().field(node, 'value').outcome)),
);
define(
  'attributes',
  ofPart((node) => undivided(() => read().attributes(node).outcome)),
);
define('classList', ofPart(classListOf, 'class'));
define('style', ofPart(styleOf, 'style'));
define('dataset', ofPart(datasetOf));

export const readProperty = (node: DomNode, name: string): Origin =>
  (PROPERTIES.get(name) ?? reflected).read(node, name);

export function writeProperty(node: DomNode, name: string, origin: Origin, value: unknown): void {
  if (startsWith(name, 'on')) listenTo(node.object, value, origin);
  else (PROPERTIES.get(name) ?? reflected).write?.(node, origin, name);
}

export function forwarderOf(node: DomNode, object: object): Forwarder {
  const isOfDom = (key: Key): key is string => typeof key === 'string' && getterOf(node, key) !== undefined;
  return {
    originOf: (key) => (isOfDom(key) ? readProperty(node, key) : slotOf(shadowOf(object), key)),
    assign(key, origin, value) {
      // A package may have built the value from constants, by what it has tested.
      if (isOfDom(key))
        writeProperty(node, key, origin === access.step ? join(origin, access.fold.choice) : origin, value);
      else setSlot(shadowOf(object), key, origin, value);
    },
    contents: () => join(read().everything(node).origin, node.placed),
  };
}
