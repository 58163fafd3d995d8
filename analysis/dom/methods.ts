// The methods of a node. One that is not here is approximated, as any other call of code that is not traced.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { append, indexOf, SafeMap, sliceText, split, startsWith } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { focusing, sending } from './events.ts';
import { noteChange } from './history.ts';
import { elementsIn } from './labels.ts';
import { NodeType } from './libraries.ts';
import { attributeKey, nodeOf, type DomNode } from './nodes.ts';
import { adoptPart, chosenBy, listOf, nodesIn, undivided } from './parts.ts';
import { readProperty, writeProperty } from './properties.ts';
import { asContext, read, type Reading } from './reading.ts';
import { noticeInputBelow, writeAdded, writeArrangement, writeAttribute, writeCopy, writeNew } from './writing.ts';

type Method = (call: Invocation, node: DomNode) => ReturnType<Model>;

export const creating: Model = (call) => (made: unknown) => {
  if (call.fold !== undefined) call.fold.isRendering = true;
  const node = nodeOf(made);
  if (node !== undefined) writeNew(node, call.inputs);
  // What is later written to the node has nothing to do with its first text.
  return call.derive(asContext(call.inputs));
};

const copying =
  (sourceOf: (call: Invocation) => unknown): Method =>
  (call) =>
  (copy: unknown) => {
    const plain = call.derive(0);
    writeCopy(nodeOf(copy)!, nodeOf(sourceOf(call))!, (origin) => (origin === 0 ? plain : call.derive(origin)));
    return plain;
  };

interface Insertion {
  /** The node whose children change. */
  parent: DomNode | undefined;
  /** The arguments that are inserted. The others say where. */
  from: number;
  to: number;
  /** What gives way to them. */
  removed?: DomNode[];
}

function insert(call: Invocation, { parent, from, to, removed = [] }: Insertion): ReturnType<Model> {
  const moves: { node: DomNode; origin: Origin }[] = [];
  let texts: Origin = 0;
  let position: Origin = 0;
  for (let i = 0; i < call.args.length; i++) {
    const node = nodeOf(call.args[i]);
    if (i < from || i >= to) position = join(position, call.origins[i]);
    else if (node === undefined) texts = join(call.derive(call.origins[i]), texts);
    else {
      const origin = call.derive(call.origins[i]);
      const nodes = node.type === NodeType.Fragment ? node.children : [node];
      for (let j = 0; j < nodes.length; j++)
        append(moves, { node: nodes[j], origin: nodes[j] === node ? origin : join(origin, nodes[j].placed) });
      if (node.parent !== undefined && !call.fold?.isOfFramework) writeArrangement(node.parent, origin);
    }
  }
  const before = texts === 0 ? undefined : parent?.children;
  return () => {
    if (call.fold !== undefined) call.fold.isRendering = true;
    for (let i = 0; i < removed.length; i++) removed[i].placed = call.inputs;
    for (let i = 0; i < moves.length; i++) moves[i].node.placed = moves[i].origin;
    if (before !== undefined) writeAdded(parent!, before, texts);
    // A framework's removal says only which render made it. The props that it leaves say why.
    if (removed.length > 0 && !call.fold?.isOfFramework) writeArrangement(parent, call.derive(asContext(call.inputs)));
    else if (position !== 0 && call.fold === undefined) writeArrangement(parent, asContext(position));
    noteChange();
    return call.derive(call.origin(0));
  };
}

const listed = (value: unknown): DomNode[] => (nodeOf(value) === undefined ? [] : [nodeOf(value)!]);

const isInside = (position: unknown): boolean => position === 'afterbegin' || position === 'beforeend';

const attributeNamed = (call: Invocation, index: number): string | undefined =>
  typeof call.args[index] === 'string' ? attributeKey(call.args[index]) : undefined;

/** `index` is that of the attribute's name. The value, if there is one, comes next. */
const settingAttribute =
  (index: number, readsFirst = false): Method =>
  (call, node) => {
    const key = attributeNamed(call, index);
    if (key === undefined) return undefined;
    const given =
      call.args[index + 1] && !readsFirst ? call.derive(call.originsFrom(0), call.fold?.choice) : chosenBy(call);
    const origin = join(given, readsFirst && call.args.length < 2 ? read().attribute(node, key).origin : 0);
    return () => (writeAttribute(node, key, origin), origin);
  };

const gettingAttribute =
  (index: number): Method =>
  (call, node) => {
    const key = attributeNamed(call, index);
    return key === undefined ? undefined : () => call.derive(call.originsFrom(0), read().attribute(node, key).outcome);
  };

const reading =
  (add: (reading: Reading, node: DomNode, call: Invocation) => Reading): Method =>
  (call, node) =>
  () =>
    call.derive(call.originsFrom(0), add(read(), node, call).outcome);

function leadingName(text: string): string {
  let end = 0;
  while (end < text.length && indexOf(']=~|^$* ', text[end]) < 0) end++;
  return sliceText(text, 0, end);
}

/** The keys of the attributes that a selector looks at. */
function keysIn(selector: unknown): string[] {
  const keys: string[] = [];
  if (typeof selector !== 'string') return keys;
  if (indexOf(selector, '.') >= 0) append(keys, 'class');
  if (indexOf(selector, '#') >= 0) append(keys, 'id');
  const pieces = split(selector, '[');
  for (let i = 1; i < pieces.length; i++) append(keys, attributeKey(leadingName(pieces[i])));
  if (indexOf(selector, ':checked') >= 0) append(keys, 'checked');
  // This finds both `:enabled` and `:disabled`.
  if (indexOf(selector, 'abled') >= 0) append(keys, 'disabled');
  return keys;
}

function matching(reading: Reading, node: DomNode, keys: string[]): Reading {
  for (let i = 0; i < keys.length && node.type === NodeType.Element; i++) {
    if (keys[i] === 'checked') reading.field(node, 'checked');
    else reading.attribute(node, keys[i]);
  }
  return reading;
}

/** Why a search of `root` has found these nodes, and no others. With `isThorough`, also why each other one did not match. */
export function extentOf(
  root: DomNode,
  found: DomNode[],
  addMatch: (reading: Reading, node: DomNode) => Reading,
  isThorough: boolean,
): Origin {
  const near = read();
  for (let i = 0; i < found.length; i++) {
    near.presence(found[i]).addContext(addMatch(read(), found[i]).origin);
    if (isThorough) near.gaps(found[i].parent ?? root);
  }
  const far = found.length === 0 ? near : read();
  const nodes = isThorough ? elementsIn(root) : [];
  for (let i = 0; i < nodes.length; i++) addMatch(far.gaps(nodes[i]), nodes[i]).addContext(nodes[i].made);
  return (far === near ? near : near.addContext(far.origin)).count;
}

const searching =
  (keysOf: (selector: unknown) => string[], isList: boolean): Method =>
  (call, node) =>
  (result: unknown) => {
    const keys = keysOf(call.args[0]);
    const addMatch = (reading: Reading, each: DomNode): Reading => matching(reading, each, keys);
    // A package that wants one element takes the first of a list, and that must not depend on the others.
    const extent = (found: DomNode[]): Origin =>
      call.derive(call.origin(0), extentOf(node, found, addMatch, found.length === 0 || call.fold === undefined));
    const found = nodeOf(result);
    // A package that only spreads an empty list into another has tested nothing.
    if (isList && call.fold !== undefined && nodesIn(result).length === 0) call.fold.note(extent([]));
    if (isList) adoptPart(result, () => listOf(result, extent));
    else if (found === undefined) return extent([]);
    return call.derive(
      asContext(join(call.origin(0), found === undefined ? 0 : addMatch(read().presence(found), found).origin)),
    );
  };

const changingText: Method = (call, node) => () =>
  (node.text = call.derive(call.originsFrom(0), node.text || node.made));

const resetting: Method = (call, node) => {
  const finish = sending(call)!;
  return (result) => (noticeInputBelow(node, call.inputs), finish(result));
};

const METHODS = new SafeMap<string, Method>();

function define(names: string, method: Method): void {
  for (const name of split(names, ' ')) METHODS.set(name, method);
}

define('createElement createElementNS createTextNode createComment createDocumentFragment createEvent', creating);
define(
  'cloneNode',
  copying((call) => call.receiver),
);
define(
  'importNode',
  copying((call) => call.args[0]),
);
define('appendChild insertBefore moveBefore', (call, parent) => insert(call, { parent, from: 0, to: 1 }));
define('append prepend', (call, parent) => insert(call, { parent, from: 0, to: Infinity }));
define('before after', (call, node) => insert(call, { parent: node.parent, from: 0, to: Infinity }));
define('insertAdjacentElement insertAdjacentHTML insertAdjacentText', (call, node) =>
  insert(call, { parent: isInside(call.args[0]) ? node : node.parent, from: 1, to: 2 }),
);
define('replaceChild', (call, parent) => insert(call, { parent, from: 0, to: 1, removed: listed(call.args[1]) }));
define('replaceChildren', (call, parent) => insert(call, { parent, from: 0, to: Infinity, removed: parent.children }));
define('replaceWith remove', (call, node) =>
  insert(call, { parent: node.parent, from: 0, to: Infinity, removed: [node] }),
);
define('removeChild', (call, parent) => insert(call, { parent, from: 0, to: 0, removed: listed(call.args[0]) }));
define('appendData insertData deleteData replaceData', changingText);
define('setAttribute removeAttribute', settingAttribute(0));
define('setAttributeNS removeAttributeNS', settingAttribute(1));
define('toggleAttribute', settingAttribute(0, true));
define('getAttribute hasAttribute', gettingAttribute(0));
define('getAttributeNS hasAttributeNS', gettingAttribute(1));
define(
  'getAttributeNames hasAttributes',
  reading((each, node) => each.attributes(node)),
);
define('hasChildNodes', (call, node) => () => call.derive(read().children(node).count));
define(
  'contains compareDocumentPosition isSameNode',
  reading((each, node, call) => each.presence(nodeOf(call.args[0]) ?? node)),
);
define(
  'isEqualNode',
  reading((each, node, call) => each.markup(node).markup(nodeOf(call.args[0]) ?? node)),
);
define(
  'checkValidity reportValidity',
  reading((each, node) => each.everything(node)),
);
define(
  'matches',
  reading((each, node, call) => matching(each.add(node.made), node, keysIn(call.args[0]))),
);
define('closest', (call, node) => (result: unknown) => {
  const each = read().presence(node);
  for (let above: DomNode | undefined = node; above !== undefined; above = above.parent)
    matching(each, above, keysIn(call.args[0]));
  return call.derive(call.origin(0), result === null ? each.origin : asContext(each.origin));
});
define('querySelector', searching(keysIn, false));
define('querySelectorAll', searching(keysIn, true));
define(
  'getElementById',
  searching(() => ['id'], false),
);
define(
  'getElementsByTagName',
  searching(() => [], true),
);
define(
  'getElementsByClassName',
  searching(() => ['class'], true),
);
define(
  'getElementsByName',
  searching(() => ['name'], true),
);
define('dispatchEvent click submit requestSubmit', sending);
define('reset', resetting);
define('focus blur', focusing);
// Nothing is laid out, so these give constants.
define(
  'getRootNode getBoundingClientRect getClientRects scroll scrollTo scrollIntoView hasFocus select setSelectionRange getSelection createRange toString hasOwnProperty',
  (call) => () => call.inputs,
);

/** A getter or a setter is called as a function by code that has taken it from its descriptor. */
export function methodModel(node: DomNode, name: string): Model | undefined {
  if (startsWith(name, 'get ')) return (call) => () => call.derive(readProperty(node, sliceText(name, 4)));
  if (startsWith(name, 'set '))
    return (call) => () => (writeProperty(node, sliceText(name, 4), call.inputs, call.args[0]), call.step);
  const method = METHODS.get(name);
  return method && ((call) => method(call, node));
}

/** What decides whether an element is shown, and how: its own attributes, those above it, and the style sheets. */
export function styling(reading: Reading, node: DomNode): Reading {
  reading.attribute(node, 'style').inherited(node, 'style').inherited(node, 'hidden').inherited(node, 'open');
  const nodes = node.root.subtree();
  for (let i = 0; i < nodes.length; i++)
    if (nodes[i].name === 'style') reading.addContext(read().text(nodes[i]).origin).inherited(node, 'class');
  return reading;
}

export const computingStyle: Model = (call) => (style: unknown) => {
  const node = nodeOf(call.args[0]);
  if (node !== undefined) adoptPart(style, () => undivided(() => styling(read(), node).outcome));
  return call.inputs;
};
