import { historyField } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { syntaxHighlighting } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dialectOf } from '../data/text.ts';
import type { Kept } from './shelf.ts';

interface Props {
  name: string;
  /** Where its undo history is kept. */
  history?: Kept<unknown>;
  /** Any other text than the editor's own takes its place, as one step that can be undone. */
  text: string;
  /** Without this, the text can only be read. */
  onChange?(text: string): void;
  onRun(): void;
}

const FIELDS = { history: historyField };

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    // The undo history outlasts a run, another view and a reload.
    const { history } = props;
    const extensions = [
      keymap.of([{ key: 'Mod-Enter', run: () => (latest.current.onRun(), true) }]),
      basicSetup,
      EditorState.readOnly.of(props.onChange === undefined),
      javascript(dialectOf(props.name)),
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ 'aria-label': 'Program' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        history?.write(state.toJSON(FIELDS));
        if (state.doc.toString() !== state.toText(latest.current.text).toString())
          latest.current.onChange?.(state.doc.toString());
      }),
    ];
    const kept = history?.read();
    const state = kept
      ? EditorState.fromJSON(kept, { extensions }, FIELDS)
      : EditorState.create({ doc: props.text, extensions });
    const view = (editor.current = new EditorView({ parent: parent.current!, state }));
    return () => view.destroy();
  }, [props.name, props.history?.key]);
  useLayoutEffect(() => {
    const { state } = editor.current!;
    const insert = state.toText(props.text);
    if (!insert.eq(state.doc)) editor.current!.dispatch({ changes: { from: 0, to: state.doc.length, insert } });
  }, [props.name, props.history?.key, props.text]);
  return <div class="editor" ref={parent} />;
}
