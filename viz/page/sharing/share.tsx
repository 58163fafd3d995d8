import type { JSX } from 'preact';
import { plural } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import type { Content } from '../live/program.ts';
import { DialogButton } from '../parts/dialog.tsx';
import type { State } from '../state.ts';
import { LinkFields } from './link-fields.tsx';
import { linkHolding } from './links.ts';
import { LinkForm } from './open-link.tsx';

interface Props {
  content: Content;
  /** Missing if the program has not run as it is now. */
  question?(): Partial<State>;
  isSandboxed: boolean;
}

export function Share({ content, question, isSandboxed }: Props): JSX.Element {
  const [{ name }, ...others] = content.files;
  const files = `${printable(name)}${others.length > 0 ? ` and ${plural(others.length, 'more file')}` : ''}`;
  return (
    <DialogButton label="Share" title="Share this program">
      {(close) => (
        <>
          <p>
            {question
              ? `The link holds ${files}, with the question and the forces on show.`
              : `The link holds ${files}, with no question, as the program has not run as it is now.`}{' '}
            Whoever opens it sees the code first, and nothing runs until they press Run.
          </p>
          <LinkFields
            make={() => linkHolding(content, question?.() ?? {})}
            isPrivate={!isSandboxed}
            frameTitle={`whyslice: ${name}`}
          />
          <p class="share">For a link that hides the answer, use “Share as an exercise” under Exercise.</p>
          <hr />
          <LinkForm close={close} />
        </>
      )}
    </DialogButton>
  );
}
