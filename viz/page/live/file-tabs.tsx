// The files of the program in the editor, and the ways to add, rename and remove one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ProgramFile } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Choice } from '../parts/controls.tsx';
import { DialogButton } from '../parts/dialog.tsx';
import type { Draft } from './drafts.ts';
import { faultOfName } from './program.ts';
import type { Shelf } from './shelf.ts';

interface NameProps {
  name: string;
  beside: ProgramFile[];
  action: string;
  onName(name: string): void;
}

function NameForm({ name: first, beside, action, onName }: NameProps): JSX.Element {
  const [name, setName] = useState(first);
  const [fault, setFault] = useState<string>();
  function submit(event: Event): void {
    event.preventDefault();
    const found = faultOfName(name.trim(), beside);
    setFault(found);
    if (found === undefined) onName(name.trim());
  }
  return (
    <form onSubmit={submit}>
      <label>
        Name of the file
        <input
          type="text"
          autocapitalize="off"
          spellcheck={false}
          value={name}
          aria-invalid={fault !== undefined}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
      </label>
      <p class="share">
        A name such as <code>cart.ts</code> makes it TypeScript, and one such as <code>cart.test.js</code> makes it a
        file of tests.
      </p>
      {fault && (
        <p class="bad" role="alert">
          {fault}
        </p>
      )}
      <div class="controls">
        <button class="primary">{action}</button>
      </div>
    </form>
  );
}

interface Props {
  draft: Draft;
  shelf: Shelf;
  file: ProgramFile;
  onOpen(name: string): void;
  onRemove(): void;
}

export function FileTabs({ draft: { files, edit }, shelf, file, onOpen, onRemove }: Props): JSX.Element {
  function add(name: string): void {
    edit({ files: [...files, { name, text: '' }] });
    onOpen(name);
  }
  function rename(name: string): void {
    shelf.historyOf(name).write(shelf.historyOf(file.name).read());
    edit({ files: files.map((each) => (each === file ? { ...file, name } : each)) });
    onOpen(name);
  }
  const options = files.map(({ name }) => ({ value: name, label: printable(name) }));
  const others = files.filter((each) => each !== file);
  return (
    <div class="bar">
      <Choice look="tabs" label="File" options={options} value={file.name} onChange={onOpen} />
      <span class="spacer" />
      <DialogButton label="Add a file">
        {(close) => <NameForm name="" beside={files} action="Add" onName={(name) => (close(), add(name))} />}
      </DialogButton>
      <DialogButton label="Rename" title={`Rename ${printable(file.name)}`}>
        {(close) => (
          <NameForm name={file.name} beside={others} action="Rename" onName={(name) => (close(), rename(name))} />
        )}
      </DialogButton>
      {others.length > 0 && <button onClick={onRemove}>Remove</button>}
    </div>
  );
}
