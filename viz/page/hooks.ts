import { useEffect, useRef, useState } from 'preact/hooks';

/** Works something out after the page has been painted, so that a click is answered first. Until then it is missing. */
export function useLater<T>(make: () => T | Promise<T>, inputs: unknown[]): T | undefined {
  const [known, setKnown] = useState<{ value: T; inputs: unknown[] }>();
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const value = await make();
      if (isWanted) setKnown({ value, inputs });
    });
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  return known?.inputs.every((each, i) => each === inputs[i]) ? known.value : undefined;
}

/** As `useLater`, for work that may fail with a message for the reader. */
export function useOutcome<T>(make: () => Promise<T>, inputs: unknown[]): { value?: T; fault?: string } {
  const settle = (): Promise<{ value?: T; fault?: string }> =>
    make().then(
      (value) => ({ value }),
      (error: Error) => ({ fault: error.message }),
    );
  return useLater(settle, inputs) ?? {};
}

const FIELDS = 'textarea, select, [contenteditable], [type=number], [type=text], dialog';

/** Keys that work anywhere but in a field or a dialog. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const act = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest(FIELDS);
      // On many keyboards a bracket needs AltGr, which counts as Ctrl and Alt together.
      if (isTyping || event.metaKey || (event.ctrlKey && !event.altKey) || !Object.hasOwn(latest.current, event.key))
        return;
      event.preventDefault();
      latest.current[event.key]();
    };
    addEventListener('keydown', act);
    return () => removeEventListener('keydown', act);
  }, []);
}
