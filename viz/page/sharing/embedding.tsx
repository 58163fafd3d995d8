// The page as a guest in a frame of someone's course notes.
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useOutcome } from '../hooks.ts';
import type { Content } from '../live/program.ts';
import type { State } from '../state.ts';
import { impersonal, linkHolding, linkOf } from './links.ts';

/** As `scrollIntoView({ block: 'nearest' })`, but it stops at the edge of the frame. */
function scrollWithinFrame(this: Element): void {
  for (let box = this.parentElement; box !== null; box = box.parentElement) {
    const inner = this.getBoundingClientRect();
    const { top, bottom } =
      box === document.documentElement ? { top: 0, bottom: innerHeight } : box.getBoundingClientRect();
    box.scrollTop += Math.min(inner.top - top, Math.max(inner.bottom - bottom, 0));
  }
}

/**
 * A frame shares the Back button with its host, and what it scrolls into view scrolls the host too. Both are changed
 * here, once, so that no view needs to know whether it is embedded.
 */
export function useEmbedding(isEmbedded: boolean): void {
  useLayoutEffect(() => {
    if (!isEmbedded) return;
    const [{ pushState }, { scrollIntoView }] = [history, Element.prototype];
    history.pushState = history.replaceState;
    Element.prototype.scrollIntoView = scrollWithinFrame;
    document.documentElement.toggleAttribute('data-embedded', true);
    return () => {
      history.pushState = pushState;
      Element.prototype.scrollIntoView = scrollIntoView;
      document.documentElement.toggleAttribute('data-embedded', false);
    };
  }, [isEmbedded]);
}

interface Props {
  state: State;
  /** The program, if it has been edited. A browser keeps a frame's storage apart, so the link has to carry that. */
  edited?: Content;
  /** Set if the question in `state` is about the edited program. */
  hasRun: boolean;
}

export function NewTab({ state, edited, hasRun }: Props): JSX.Element {
  const shown = impersonal(state);
  const { value } = useOutcome(
    async () => edited && linkHolding(edited, hasRun ? shown : {}),
    [state, JSON.stringify(edited)],
  );
  return (
    <a class="new-tab" href={value ?? linkOf(shown)} target="_blank" rel="noopener">
      Open in a new tab
    </a>
  );
}
