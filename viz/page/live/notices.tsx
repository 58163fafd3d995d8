// What the reader of a live page should know before running or leaving its program.
import type { ComponentChildren, JSX } from 'preact';
import { plural } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import type { State } from '../state.ts';
import type { Chosen } from './chosen.ts';
import type { Draft } from './drafts.ts';
import { contentOf } from './program.ts';

const Note = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <div class="notices in-full" role="note">
    {children}
  </div>
);

interface Props {
  chosen: Chosen;
  /** Missing if the reader's edits play no part. */
  draft?: Draft;
  state: State;
  isHeld: boolean;
  isSandboxed: boolean;
}

function LinkNote({ chosen, draft, state, isSandboxed }: Props): JSX.Element {
  const { files } = draft ?? contentOf(chosen.original);
  const what = state.handIn ? 'a hand-in' : state.exercise ? 'an exercise' : 'a program';
  const then = state.handIn ? 'see the marks' : state.exercise ? 'begin' : 'see its slice';
  return (
    <Note>
      <p>
        This is {what} from a link{files.length > 1 && `, in ${plural(files.length, 'file')}`}. Press Run to {then}.{' '}
        {isSandboxed ? (
          'It runs in your browser alone.'
        ) : (
          <b class="bad">
            The code would run on this computer as you, with your files and your network. Read all of it first, and run
            it only if you trust it.
          </b>
        )}
      </p>
      {draft?.isEdited && <p>You have edited it. Reset brings back the link’s own program, with its question.</p>}
    </Note>
  );
}

export function Notices(props: Props): JSX.Element {
  const { chosen, draft, isHeld, isSandboxed } = props;
  return (
    <>
      {chosen.fault && (
        <div class="trouble in-full" role="alert">
          {printable(chosen.fault)}
        </div>
      )}
      {isHeld && chosen.isReady && <LinkNote {...props} />}
      {draft?.isOutdated && (
        <Note>
          {printable(chosen.original.name)} has changed on {isSandboxed ? 'this site' : 'disk'} since you began to edit
          it. This page has your edits, and Reset under Edit loads the file.
        </Note>
      )}
      {draft?.isUnsaved && (
        <Note>This browser does not let the page store your edits. Download them before you leave or reload it.</Note>
      )}
    </>
  );
}
