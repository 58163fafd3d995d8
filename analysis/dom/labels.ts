// The texts by which Testing Library finds an element: its own text, an attribute, its label, its role and its name.
// They follow that library only so far as to tell which element was meant.
import { append, indexOf, SafeMap, split } from '../intrinsics.ts';
import { NodeType } from './libraries.ts';
import { attributeKey, type DomNode } from './nodes.ts';
import type { Reading } from './reading.ts';

export interface Label {
  text: string;
  /** Adds where the text came from. */
  addTo(reading: Reading): Reading;
}

/** Nothing if the element has no such text. */
export type Labeller = (element: DomNode) => Label | undefined;

function joinTexts(nodes: DomNode[]): string {
  let text = '';
  for (let i = 0; i < nodes.length; i++) if (nodes[i].type === NodeType.Text) text += nodes[i].data;
  return text;
}

export const ownText: Labeller = (element) =>
  element.name === 'script' || element.name === 'style'
    ? undefined
    : { text: joinTexts(element.children), addTo: (reading) => reading.ownText(element) };

export const wholeText = (element: DomNode): Label => ({
  text: joinTexts(element.subtree()),
  addTo: (reading) => reading.text(element),
});

export const attribute =
  (name: string): Labeller =>
  (element) => {
    const text = element.attributeValue(name);
    return text === undefined
      ? undefined
      : { text, addTo: (reading) => reading.attribute(element, attributeKey(name)) };
  };

export const displayValue: Labeller = (element) => {
  const isChosen = element.name === 'option' && element.current('checked') === true;
  if (isChosen)
    return { text: wholeText(element).text, addTo: (reading) => reading.text(element).field(element, 'checked') };
  if (element.name !== 'input' && element.name !== 'textarea') return undefined;
  const text = element.current('value') ?? element.attributeValue('value');
  return { text: typeof text === 'string' ? text : '', addTo: (reading) => reading.field(element, 'value') };
};

const ariaLabel = attribute('aria-label');

/** A label that names no field is found too, since the fault may be in its `for`. */
export const labelText: Labeller = (element) =>
  element.name === 'label'
    ? { text: wholeText(element).text, addTo: (reading) => reading.text(element).attribute(element, 'for') }
    : ariaLabel(element);

function labelOf(element: DomNode): Label | undefined {
  const id = element.attributeValue('id');
  const labelledBy = element.attributeValue('aria-labelledby');
  const nodes =
    labelledBy !== undefined || (id !== undefined && element.field !== undefined) ? element.root.subtree() : [];
  for (let i = 0; i < nodes.length; i++) {
    const isLabel =
      labelledBy === undefined ? nodes[i].attributeValue('for') === id : nodes[i].attributeValue('id') === labelledBy;
    if (isLabel) return wholeText(nodes[i]);
  }
  for (let each = element.parent; each !== undefined && element.field !== undefined; each = each.parent)
    if (each.name === 'label') return wholeText(each);
  return undefined;
}

const LAST_RESORTS = [attribute('alt'), attribute('title'), attribute('placeholder'), attribute('value')];

export function accessibleName(element: DomNode): Label {
  const name = ariaLabel(element) ?? labelOf(element) ?? wholeText(element);
  for (let i = 0; name.text === '' && i < LAST_RESORTS.length; i++) {
    const other = LAST_RESORTS[i](element);
    if (other !== undefined) return other;
  }
  return name;
}

/** The tags that can have each role without saying so. An `input` is named by its type. */
const TAGS = new SafeMap<string, string>();
for (const row of [
  'button: button submit reset image',
  'link: a area',
  'heading: h1 h2 h3 h4 h5 h6',
  'textbox: textarea text email tel url',
  'searchbox: search',
  'spinbutton: number',
  'slider: range',
  'combobox: select',
  'listbox: select',
  'list: ul ol menu',
  'listitem: li',
  'row: tr',
  'cell: td',
  'columnheader: th',
  'rowheader: th',
  'rowgroup: thead tbody tfoot',
  'navigation: nav',
  'banner: header',
  'contentinfo: footer',
  'complementary: aside',
  'region: section',
  'group: fieldset details optgroup',
  'paragraph: p',
  'progressbar: progress',
  'separator: hr',
  'status: output',
]) {
  const { 0: role, 1: tags } = split(row, ':');
  TAGS.set(role, `${tags} `);
}

/** Any other role, such as `table` or `checkbox`, is the name of its tag or type. */
export function hasRole(element: DomNode, role: string): boolean {
  const given = element.attributeValue('role');
  if (given !== undefined) return indexOf(` ${given} `, ` ${role} `) >= 0;
  const tag = element.name === 'input' ? (element.attributeValue('type') ?? 'text') : element.name;
  return tag === role || indexOf(TAGS.get(role) ?? '', ` ${tag} `) >= 0;
}

export function elementsIn(container: DomNode): DomNode[] {
  const nodes = container.subtree();
  const elements: DomNode[] = [];
  for (let i = 0; i < nodes.length; i++) if (nodes[i].type === NodeType.Element) append(elements, nodes[i]);
  return elements;
}
