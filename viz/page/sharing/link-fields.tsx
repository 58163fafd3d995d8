// A link, and the HTML that embeds it, ready to be copied.
import type { JSX } from 'preact';
import { useOutcome } from '../hooks.ts';
import { CopyField } from './copy-field.tsx';

/** Some mail and chat programs cut a longer one. */
const SAFE_LENGTH = 2000;

function frameOf(link: string, title: string): string {
  const attributes = { src: link.replace('#', '#embed=1&'), title, width: '100%', height: '560', loading: 'lazy' };
  const frame = document.createElement('iframe');
  for (const [name, value] of Object.entries({ ...attributes, allow: 'clipboard-write' }))
    frame.setAttribute(name, value);
  return frame.outerHTML;
}

interface Props {
  make(): Promise<string>;
  /** What the link depends on. */
  inputs?: unknown[];
  /** Set if the link leads to a page that only its owner can open. */
  isPrivate: boolean;
  /** With this, it can be embedded. */
  frameTitle?: string;
}

export function LinkFields({ make, inputs = [], isPrivate, frameTitle }: Props): JSX.Element {
  const { value: link, fault } = useOutcome(make, inputs);
  if (fault)
    return (
      <p class="bad" role="alert">
        {fault}
      </p>
    );
  const length = link?.length ?? 0;
  return (
    <>
      <CopyField label="Link" text={link} action="Copy the link">
        {isPrivate &&
          'It leaves out the token of your server, so a click does not open it. Its reader pastes it under Share, in a playground or in their own whyslice explore. '}
        {length > SAFE_LENGTH &&
          `It has ${length.toLocaleString('en')} characters, and mail or chat may cut a link of that length.`}
      </CopyField>
      {frameTitle && !isPrivate && (
        <CopyField label="HTML for course notes" text={link && frameOf(link, frameTitle)} action="Copy the HTML" />
      )}
    </>
  );
}
