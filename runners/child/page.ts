// Puts the page of jsdom or happy-dom back as it was. Packages hold on to its document, so it cannot be replaced.
import { apply, type AnyFunction } from '../../analysis/intrinsics.ts';

interface Target {
  addEventListener: AnyFunction;
  removeEventListener: AnyFunction;
}

interface Element extends Target {
  outerHTML: string;
  childNodes: Iterable<{ remove(): void }>;
  getAttributeNames(): string[];
  removeAttribute(name: string): void;
}

interface Window extends Target {
  document: Target & Record<'documentElement' | 'head' | 'body', Element> & { cookie: string };
  location: { href: string };
  history: { length: number; state: unknown };
  localStorage?: { clear(): void };
  sessionStorage?: { clear(): void };
}

const window = globalThis as unknown as Window;

const elementsNow = ({ document } = window): Element[] => [document.documentElement, document.head, document.body];

/** Only the markup is ever put back. A change to the rest takes a new window. */
const summary = ({ document, location, history } = window): string =>
  JSON.stringify([document.documentElement.outerHTML, document.cookie, location.href, history.length, history.state]);

export class Page {
  /** The objects that last as long as the page. Tests and packages hang properties on them. */
  readonly objects = [window.document, ...elementsNow()];
  readonly #elements = elementsNow().map((element) => ({
    element,
    children: new Set(element.childNodes),
    attributes: new Set(element.getAttributeNames()),
  }));
  readonly #summary = summary();
  #listeners: [Target, unknown[]][] = [];

  /** Nothing if the tests have no DOM. */
  static find(): Page | undefined {
    return (window as Partial<Window>).document?.body ? new Page() : undefined;
  }

  constructor() {
    for (const target of [window, ...this.objects]) this.#watch(target);
  }

  #watch(target: Target): void {
    const own = Object.hasOwn(target, 'addEventListener') ? target.addEventListener : undefined;
    const value = (...args: unknown[]): unknown => {
      this.#listeners.push([target, args]);
      return apply(own ?? (Object.getPrototypeOf(target) as Target).addEventListener, target, args);
    };
    Object.defineProperty(target, 'addEventListener', { value, writable: true, configurable: true });
  }

  /** The listeners that `load` adds stay. */
  async including<T>(load: () => Promise<T>): Promise<T> {
    const { length } = this.#listeners;
    const loaded = await load();
    this.#listeners.length = length;
    return loaded;
  }

  /** False if it cannot be put back. */
  restore(): boolean {
    for (const [target, args] of this.#listeners.splice(0)) apply(target.removeEventListener, target, args);
    for (const { element, children, attributes } of this.#elements) {
      for (const child of [...element.childNodes]) if (!children.has(child)) child.remove();
      for (const name of element.getAttributeNames()) if (!attributes.has(name)) element.removeAttribute(name);
    }
    for (const storage of [window.localStorage, window.sessionStorage]) storage?.clear?.();
    return elementsNow().every((element, i) => element === this.#elements[i].element) && summary() === this.#summary;
  }
}
