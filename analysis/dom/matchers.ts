// What a failed matcher has looked at in an element. Most of these are jest-dom's.
import type { Origin } from '../../trace/format.ts';
import { originOf } from '../heap/slots.ts';
import { indexOf, isPlainArray, peekOwn, SafeMap, split } from '../intrinsics.ts';
import { focusOrigin } from './events.ts';
import { neverRendered } from './history.ts';
import { accessibleName } from './labels.ts';
import { styling } from './methods.ts';
import { attributeKey, nodeOf, type DomNode } from './nodes.ts';
import { read, type Reading } from './reading.ts';

type Look = (reading: Reading, element: DomNode, given: unknown) => Reading;

const LOOKS = new SafeMap<string, Look>();

function define(names: string, look: Look): void {
  for (const name of split(names, ' ')) LOOKS.set(name, look);
}

const isThere: Look = (reading, element) => {
  // It may be there because of any element above it, or because nothing has taken it out.
  for (let each: DomNode | undefined = element; each !== undefined; each = each.parent) reading.add(each.placed);
  return reading.presence(element).add(neverRendered('text'));
};

define('toHaveTextContent', (reading, element) => reading.text(element));
define('toBeInTheDocument toBeNull toBeFalsy toBeUndefined toBeTruthy', isThere);
define('toContainElement', (reading, element, given) => isThere(reading, nodeOf(given) ?? element, undefined));
define('toBeVisible', (reading, element) => styling(reading.presence(element), element));
define('toHaveStyle', styling);
define('toHaveAttribute', (reading, element, name) =>
  typeof name === 'string' ? reading.attribute(element, attributeKey(name)) : reading.attributes(element),
);
define('toHaveClass', (reading, element) => reading.attribute(element, 'class'));
define('toBeDisabled toBeEnabled', (reading, element) =>
  reading.attribute(element, 'disabled').inherited(element, 'disabled'),
);
define('toBeRequired', (reading, element) => reading.attribute(element, 'required').attribute(element, 'ariarequired'));
define('toBePressed toBePartiallyPressed', (reading, element) => reading.attribute(element, 'ariapressed'));
define('toHaveRole', (reading, element) => reading.attribute(element, 'role').add(element.made));
define('toHaveValue toHaveDisplayValue', (reading, element) =>
  element.field === undefined ? reading.attribute(element, 'ariavaluenow') : reading.field(element, 'value'),
);
define('toBeChecked', (reading, element) =>
  element.field === undefined ? reading.attribute(element, 'ariachecked') : reading.field(element, 'checked'),
);
define('toHaveAccessibleName', (reading, element) => accessibleName(element).addTo(reading));
define('toHaveFocus', (reading, element) => reading.attribute(element, 'autofocus').add(focusOrigin()));
// The text is that of other elements, which the attributes name.
define(
  'toHaveAccessibleDescription toHaveAccessibleErrorMessage toHaveErrorMessage toHaveDescription',
  (reading, element) => {
    const ids = ` ${element.attributeValue('aria-describedby') ?? ''} ${element.attributeValue('aria-errormessage') ?? ''} `;
    const nodes = element.root.subtree();
    for (let i = 0; i < nodes.length; i++)
      if (indexOf(ids, ` ${nodes[i].attributeValue('id') ?? '\n'} `) >= 0) reading.text(nodes[i]);
    return reading.attributes(element);
  },
);

/** Any other matcher may have looked at all that the element holds, or only at its being there. */
const lookAtAll: Look = (reading, element) => reading.everything(element).presence(element);

const isListOfNodes = (value: unknown): boolean => isPlainArray(value) && nodeOf(peekOwn(value, 0)) !== undefined;

/** Nothing unless `subject` is a node, or a list of them that is counted. `nameOf` gives the matcher's name, and `given` is its first argument. */
export function lookedAt(subject: unknown, nameOf: () => string, given: unknown): Origin | undefined {
  if (isListOfNodes(subject) && nameOf() === 'toHaveLength') return originOf(subject, 'length');
  const element = nodeOf(subject);
  return element && (LOOKS.get(nameOf()) ?? lookAtAll)(read(), element, given).outcome;
}
