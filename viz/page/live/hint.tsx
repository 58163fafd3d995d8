import type { ComponentChildren, JSX } from 'preact';

/** It fills the room that a bar has left, and shows its text only if all of that fits. */
export const Hint = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <span class="hint share">
    <span>{children}</span>
  </span>
);
