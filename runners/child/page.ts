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

const elementsOf = ({ document }: Window): Element[] => [document.documentElement, document.head, document.body];

/** Only the markup is ever put back. A change to the rest takes a new window. */
const summaryOf = ({ document, location, history }: Window): string =>
  JSON.stringify([document.documentElement.outerHTML, document.cookie, location.href, history.length, history.state]);

export class Page {
  /** The objects that last as long as the page. Tests and packages hang properties on them. */
  readonly objects: Target[];
  readonly #window: Window;
  readonly #elements: { element: Element; children: Set<unknown>; attributes: Set<string> }[];
  readonly #summary: string;
  readonly #listeners = new Set<[Target, unknown[]]>();

  /** Nothing if the tests have no DOM. */
  static find(global: object): Page | undefined {
    return (global as Partial<Window>).document?.body ? new Page(global as Window) : undefined;
  }

  private constructor(window: Window) {
    this.#window = window;
    this.objects = [window.document, ...elementsOf(window)];
    this.#elements = elementsOf(window).map((element) => ({
      element,
      children: new Set(element.childNodes),
      attributes: new Set(element.getAttributeNames()),
    }));
    this.#summary = summaryOf(window);
    for (const target of [window, ...this.objects]) this.#noteListeners(target);
  }

  #noteListeners(target: Target): void {
    const own = Object.hasOwn(target, 'addEventListener') ? target.addEventListener : undefined;
    const value = (...args: unknown[]): unknown => {
      this.#listeners.add([target, args]);
      return apply(own ?? (Object.getPrototypeOf(target) as Target).addEventListener, target, args);
    };
    Object.defineProperty(target, 'addEventListener', { value, writable: true, configurable: true });
  }

  /** As that of a checkpoint, for the listeners that are added meanwhile. */
  watch(): () => () => void {
    const earlier = new Set(this.#listeners);
    return () => {
      const added = [...this.#listeners].filter((listener) => !earlier.has(listener));
      return () => added.forEach((listener) => this.#listeners.delete(listener));
    };
  }

  /** False if it cannot be put back. */
  restore(): boolean {
    const window = this.#window;
    for (const [target, args] of this.#listeners) apply(target.removeEventListener, target, args);
    this.#listeners.clear();
    for (const { element, children, attributes } of this.#elements) {
      for (const child of [...element.childNodes]) if (!children.has(child)) child.remove();
      for (const name of element.getAttributeNames()) if (!attributes.has(name)) element.removeAttribute(name);
    }
    for (const storage of [window.localStorage, window.sessionStorage]) storage?.clear?.();
    return (
      elementsOf(window).every((element, i) => element === this.#elements[i].element) &&
      summaryOf(window) === this.#summary
    );
  }
}
