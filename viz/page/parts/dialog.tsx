import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Props {
  label: string;
  /** The label, unless it is given. */
  title?: string;
  disabled?: boolean;
  /** Called only while the dialog is open. */
  children(close: () => void): ComponentChildren;
}

/** A button, and the dialog that it opens. The browser brings the focus back to the button afterwards. */
export function DialogButton({ label, title = label, disabled, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  useLayoutEffect(() => void (isOpen && dialog.current!.showModal()), [isOpen]);
  const close = (): void => (dialog.current?.close(), setIsOpen(false));
  return (
    <>
      <button aria-haspopup="dialog" disabled={disabled} onClick={() => setIsOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <dialog class="form" ref={dialog} aria-label={title} onClose={() => setIsOpen(false)}>
          <h2>{title}</h2>
          {children(close)}
          <button class="close" aria-label="Close" onClick={close}>
            ×
          </button>
        </dialog>
      )}
    </>
  );
}
