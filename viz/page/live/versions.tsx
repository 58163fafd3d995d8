import type { JSX } from 'preact';
import { plural } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import { DialogButton } from '../parts/dialog.tsx';
import type { Draft, Version } from './drafts.ts';

const timeOf = ({ time }: Version): string =>
  new Date(time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'medium' });

const filesOf = ({ files }: Version): string =>
  files.map(({ name, text }) => `${name} (${plural(text.trimEnd().split('\n').length, 'line')})`).join(', ');

/** The versions of a program that were put aside, or that other tabs have left. */
export function Versions({ draft: { versions, restore } }: { draft: Draft }): JSX.Element {
  return (
    <DialogButton label="Versions" title="Your other versions of this program" disabled={versions.length === 0}>
      {(close) => (
        <>
          <p class="share">Choose one to go on with it. The one that you have now is then kept here.</p>
          <ul class="choices">
            {versions.map((version) => (
              <li>
                <button onClick={() => (close(), restore(version))}>
                  <b>{version.endedBy ? `Before ${printable(version.endedBy)}` : 'From another tab or visit'}</b>
                  {printable(filesOf(version))}
                  <small>{timeOf(version)}</small>
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </DialogButton>
  );
}
