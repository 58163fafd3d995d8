import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';

interface Props {
  label: string;
  /** Missing while it is being made. */
  text: string | undefined;
  action: string;
  children?: ComponentChildren;
}

export function CopyField({ label, text, action, children }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ of?: string; message?: string }>({});
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text!);
      setOutcome({ of: text, message: 'Copied.' });
    } catch {
      // A page that is served by plain HTTP, or that is in a frame, may have no clipboard.
      field.current!.focus();
      setOutcome({ of: text, message: 'The page may not copy it. It is selected for you to copy.' });
    }
  }
  return (
    <div class="copy">
      <div class="controls field">
        <label>
          {label}
          <input ref={field} type="text" readOnly value={text ?? ''} onFocus={() => field.current!.select()} />
        </label>
        <button disabled={text === undefined} onClick={copy}>
          {action}
        </button>
      </div>
      <p class="share">
        <b role="status">{outcome.of === text && outcome.message}</b> {children}
      </p>
    </div>
  );
}
