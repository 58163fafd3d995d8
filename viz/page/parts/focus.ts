// Keeps the keyboard's focus somewhere useful.
import { useEffect } from 'preact/hooks';

export function focusSource(): void {
  const [source] = ['.work .listing', '.work .cm-content', '.work main :is(button, [tabindex])'].flatMap(
    (selector) => document.querySelector<HTMLElement>(selector) ?? [],
  );
  source?.focus();
}

/** Which control an element is, so that it can be found again once its part of the page has been drawn anew. */
const nameOf = (element: Element): string =>
  `${element.parentElement?.getAttribute('aria-label')} ${element.getAttribute('aria-label') ?? element.textContent}`;

/** A control often goes with the view that it leaves. A browser then starts again from the top of the page. */
export function useKeptFocus(): void {
  useEffect(() => {
    let held: Element | undefined;
    const note = ({ target }: FocusEvent): void => {
      held = (target as Element).matches(':focus-visible') ? (target as Element) : undefined;
    };
    const observer = new MutationObserver(() => {
      if (held === undefined || held.isConnected || document.activeElement !== document.body) return;
      const name = nameOf(held);
      const twin = [...document.querySelectorAll<HTMLElement>(held.tagName)].find((each) => nameOf(each) === name);
      held = undefined;
      twin?.focus();
      // Keys are text in the editor, so the focus goes there only when it is asked to.
      if (document.activeElement === document.body) document.querySelector<HTMLElement>('.work .listing')?.focus();
    });
    addEventListener('focusin', note);
    observer.observe(document.body, { childList: true, subtree: true });
    return () => (removeEventListener('focusin', note), observer.disconnect());
  }, []);
}
