import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { DialogButton } from '../parts/dialog.tsx';
import { fragmentOf } from './links.ts';

/** Takes a link's program and question into this page, whichever page the link leads to. */
export function LinkForm({ close }: { close(): void }): JSX.Element {
  const [link, setLink] = useState('');
  const [isRefused, setIsRefused] = useState(false);
  function submit(event: Event): void {
    event.preventDefault();
    const fragment = fragmentOf(link);
    if (!fragment.has('program')) return setIsRefused(true);
    fragment.delete('embed');
    close();
    location.hash = String(fragment);
  }
  return (
    <form onSubmit={submit}>
      <div class="controls field">
        <label>
          Open a link in this page
          <input type="text" value={link} onInput={({ currentTarget }) => setLink(currentTarget.value)} />
        </label>
        <button>Open</button>
      </div>
      {isRefused && (
        <p class="bad" role="alert">
          That link holds no program. One that does has <code>#program=</code> in it.
        </p>
      )}
    </form>
  );
}

export const OpenLink = (): JSX.Element => (
  <DialogButton label="Open a link">{(close) => <LinkForm close={close} />}</DialogButton>
);
