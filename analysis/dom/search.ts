// What one query of Testing Library has looked for, and what its answer depends on.
import type { Origin } from '../../trace/format.ts';
import { append, getterOf, isObject, isRegExp, keys, peekOwn, SafeMap, toText } from '../intrinsics.ts';
import { neverRendered } from './history.ts';
import {
  accessibleName,
  attribute,
  displayValue,
  elementsIn,
  hasRole,
  labelText,
  ownText,
  wholeText,
  type Label,
  type Labeller,
} from './labels.ts';
import { collapsed, likeness, spelledBy } from './likeness.ts';
import type { DomNode } from './nodes.ts';
import { read, type Reading } from './reading.ts';

/** A text that is less like the wanted one than this is taken for another. */
const NEAR = 0.4;
/** One that is less like it than this may still be another, so the wanted one may never have been rendered. */
const VERY_NEAR = 0.7;
/** Of texts that are equally near, so many are followed. */
const MOST_TIED = 8;

const sourceOf = getterOf<string>(RegExp.prototype, 'source');

interface Kind {
  /** What the text is called in an answer. */
  noun: string;
  labeller: Labeller;
}

/** By the end of a query's name. */
export const KINDS = new SafeMap<string, Kind>()
  .set('Text', { noun: 'text', labeller: ownText })
  .set('LabelText', { noun: 'label', labeller: labelText })
  .set('PlaceholderText', { noun: 'placeholder', labeller: attribute('placeholder') })
  .set('AltText', { noun: 'alt text', labeller: attribute('alt') })
  .set('Title', { noun: 'title', labeller: attribute('title') })
  .set('DisplayValue', { noun: 'value', labeller: displayValue })
  .set('TestId', { noun: 'test id', labeller: attribute('data-testid') })
  .set('Role', { noun: 'role', labeller: attribute('role') });

interface Candidate {
  element: DomNode;
  label: Label;
}

export interface Miss {
  origin: Origin;
  /** Missing if nothing is near. */
  nearest?: { noun: string; text: string; wanted: unknown };
}

export class Search {
  readonly container: DomNode;
  readonly #noun: string;
  readonly #labeller: Labeller;
  readonly #wanted: unknown;
  readonly #options: unknown;
  readonly #role: string | undefined;

  constructor(container: DomNode, { noun, labeller }: Kind, wanted: unknown, options: unknown) {
    const role = noun === 'role' && typeof wanted === 'string' ? wanted : undefined;
    const name = role === undefined ? undefined : peekOwn(options, 'name');
    this.container = container;
    this.#role = role;
    this.#options = options;
    this.#wanted = name ?? wanted;
    this.#noun = name === undefined ? noun : `name of a ${role}`;
    this.#labeller =
      name === undefined ? labeller : (element) => (hasRole(element, role!) ? accessibleName(element) : undefined);
  }

  /** Adds what has made an element match, or not. */
  addMatch(reading: Reading, element: DomNode): Reading {
    // A field that is found by its label has none of that text itself.
    const label =
      this.#noun === 'label' && element.name !== 'label' ? accessibleName(element) : this.#labeller(element);
    label?.addTo(reading);
    if (this.#role === undefined || !hasRole(element, this.#role)) return reading;
    const options = isObject(this.#options) ? keys(this.#options) : [];
    for (let i = 0; i < options.length; i++) {
      if (options[i] === 'checked' || options[i] === 'selected') reading.field(element, 'checked');
      if (options[i] !== 'name') reading.attribute(element, `aria${options[i]}`);
    }
    return reading.inherited(element, 'hidden').inherited(element, 'ariahidden');
  }

  /** The elements whose labels are most like the wanted one. */
  #nearest(labeller: Labeller): { candidates: Candidate[]; score: number } {
    const wanted = this.#wanted;
    const text = isRegExp(wanted) ? spelledBy(sourceOf(wanted)) : isObject(wanted) ? '' : toText(wanted);
    const isPart = isRegExp(wanted) || peekOwn(this.#options, 'exact') === false;
    const elements = elementsIn(this.container);
    let nearest = { candidates: [] as Candidate[], score: 0 };
    for (let i = 0; i < elements.length; i++) {
      const label = labeller(elements[i]);
      const score = label === undefined ? 0 : likeness(text, collapsed(label.text), isPart);
      if (score > nearest.score) nearest = { candidates: [], score };
      if (score === nearest.score && score > 0 && nearest.candidates.length < MOST_TIED)
        append(nearest.candidates, { element: elements[i], label: label! });
    }
    return nearest;
  }

  /** Why nothing may have been rendered: the empty children and the lists of all the elements that were searched. */
  #addAbsence(reading: Reading): Reading {
    const elements = elementsIn(this.container);
    for (let i = 0; i < elements.length; i++) {
      reading.gaps(elements[i]);
      // It has the role, so it was passed over for something else, such as being hidden.
      if (this.#role !== undefined && hasRole(elements[i], this.#role))
        this.addMatch(reading, elements[i]).inherited(elements[i], 'style');
      if (typeof this.#wanted === 'function') this.addMatch(reading, elements[i]);
    }
    return reading;
  }

  /** What explains that no element was found, or more than one. */
  miss(): Miss {
    let { candidates, score } = this.#nearest(this.#labeller);
    // The wanted text may be there, but spread over several elements.
    const spread = this.#noun === 'text' && score < VERY_NEAR ? this.#nearest(wholeText) : undefined;
    if (spread !== undefined && spread.score >= VERY_NEAR) ({ candidates, score } = spread);
    const onlyOfRole = this.#role !== undefined && this.#wanted !== this.#role && candidates.length === 1;
    if (score < NEAR && !onlyOfRole) return { origin: this.#addAbsence(read()).absence };
    const reading = read();
    for (let i = 0; i < candidates.length; i++) {
      const { element, label } = candidates[i];
      this.addMatch(label.addTo(reading), element);
      // With the very text, the fault is that it is there more than once, or is hidden.
      if (score === 1) reading.presence(element).inherited(element, 'style').add(neverRendered('text'));
      else reading.addContext(read().presence(element).origin);
      // The wanted element may be missing from a list that has its like.
      for (let each = element.parent; each !== undefined; each = each.parent) reading.lists(each);
    }
    if (score < VERY_NEAR) reading.addContext(this.#addAbsence(read()).origin).add(neverRendered('text'));
    const nearest = { noun: this.#noun, text: collapsed(candidates[0].label.text), wanted: this.#wanted };
    return score === 1 ? { origin: reading.outcome } : { origin: reading.outcome, nearest };
  }
}
