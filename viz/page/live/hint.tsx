import type { JSX } from 'preact';

/** It fills the room that a bar has left, with as many whole sentences as fit. */
export const Hint = ({ sentences }: { sentences: string[] }): JSX.Element => (
  <span class="hint share">
    {sentences.map((each) => (
      <span>{each}&nbsp;</span>
    ))}
  </span>
);
