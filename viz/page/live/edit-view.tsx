// The view in which a program is written.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { printable } from '../../printable.ts';
import { download } from '../files.ts';
import { Ending } from '../parts/ending.tsx';
import { useStored } from '../stored.ts';
import type { Draft } from './drafts.ts';
import { Editor } from './editor.tsx';
import { FileTabs } from './file-tabs.tsx';
import { Hint } from './hint.tsx';
import { hasTests, isSame, type Content } from './program.ts';
import type { Runs } from './runs.ts';
import type { Shelf } from './shelf.ts';
import { Versions } from './versions.tsx';

interface Props {
  draft: Draft;
  /** The program before any edit. */
  given: Content;
  shelf: Shelf;
  runs: Runs;
}

/** What Remove or Reset has just done. */
interface Done {
  text: string;
  before: Content;
  after: Content;
  /** The file that was open. */
  name: string;
}

export function EditView({ draft, given, shelf, runs }: Props): JSX.Element {
  const { files, expected } = draft;
  const [opened, open] = useStored<string>('sessionStorage', shelf.keyOf('open'));
  const file = files.find(({ name }) => name === opened) ?? files[0];
  const faulty = runs.problem?.place?.file;
  useEffect(() => void (files.some(({ name }) => name === faulty) && open(faulty)), [runs.problem]);

  const [done, setDone] = useState<Done>();
  const undoButton = useRef<HTMLButtonElement>(null);
  // The button that was pressed is gone or disabled by now, which would drop the focus.
  useLayoutEffect(() => undoButton.current?.focus(), [done]);
  const tell = (text: string, after: Content): void =>
    setDone({ text, before: { files, expected }, after, name: file.name });

  function remove(): void {
    const after = { files: files.filter((each) => each !== file), expected };
    draft.replace(after, `removing ${file.name}`);
    tell(`${file.name} is removed.`, after);
  }
  function reset(): void {
    draft.reset();
    tell('The program is as it was before your edits.', given);
  }
  const write = (text: string): void =>
    draft.edit({ files: files.map((each) => (each === file ? { ...file, text } : each)) });
  const first = runs.report?.runs.at(0);

  return (
    <main class="split editing">
      <section class="pane">
        <FileTabs draft={draft} shelf={shelf} file={file} onOpen={open} onRemove={remove} />
        {done && isSame(done.after, draft) && (
          <div class="bar done" role="status">
            {printable(done.text)}
            <button ref={undoButton} onClick={() => (draft.edit(done.before), open(done.name))}>
              Undo
            </button>
          </div>
        )}
        <Editor
          name={file.name}
          history={shelf.historyOf(file.name)}
          text={file.text}
          onChange={write}
          onRun={() => runs.run()}
        />
        <div class="bar foot">
          <Hint
            sentences={[
              `Ctrl-Enter runs ${hasTests(draft) ? 'the tests' : printable(files[0].name)}.`,
              `Edits stay in this ${shelf.storage === 'localStorage' ? 'browser' : 'tab'}.`,
            ]}
          />
          <button disabled={!draft.isEdited} onClick={reset}>
            Reset
          </button>
          <Versions draft={draft} />
          <button onClick={() => download(file.name, 'text/plain', file.text)}>Download</button>
        </div>
      </section>
      <section class="pane task">
        <label>
          <h2>What it should print</h2>
          <p class="share">
            {hasTests(draft)
              ? 'This program has files of tests. Those judge it, and this text does not count.'
              : 'If this is empty, the program succeeds unless it throws or exits with another code than 0.'}
          </p>
          <textarea
            rows={6}
            value={expected}
            onInput={({ currentTarget }) => draft.edit({ expected: currentTarget.value })}
          />
        </label>
        {first && <Ending run={first} />}
      </section>
    </main>
  );
}
