import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../printable.ts';
import { Choice } from '../parts/controls.tsx';
import { Block } from '../parts/ending.tsx';
import { Editor } from './editor.tsx';
import { Hint } from './hint.tsx';
import type { Content } from './program.ts';

/** The program of an exercise or a hand-in, which is there to be read. */
export function ReadingView({ content: { files, expected }, onRun }: { content: Content; onRun(): void }): JSX.Element {
  const [opened, open] = useState<string>();
  const file = files.find(({ name }) => name === opened) ?? files[0];
  const options = files.map(({ name }) => ({ value: name, label: printable(name) }));
  return (
    <main class="pane reading">
      <div class="bar">
        <Choice look="tabs" label="File" options={options} value={file.name} onChange={open} />
        <Hint sentences={['It cannot be edited while its exercise or hand-in is open.']} />
      </div>
      <Editor name={file.name} text={file.text} onRun={onRun} />
      {expected && (
        <div class="ending" tabIndex={0}>
          <h2>What it should print</h2>
          <Block text={expected} label="Expected output" />
        </div>
      )}
    </main>
  );
}
