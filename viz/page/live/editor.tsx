import { javascript } from '@codemirror/lang-javascript';
import { syntaxHighlighting } from '@codemirror/language';
import { keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dialectOf } from '../data/text.ts';

interface Props {
  name: string;
  /** Read again only when `name` changes. */
  text: string;
  onChange(text: string): void;
  onRun(): void;
}

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current!,
      doc: props.text,
      extensions: [
        keymap.of([{ key: 'Mod-Enter', run: () => (latest.current.onRun(), true) }]),
        basicSetup,
        javascript(dialectOf(props.name)),
        syntaxHighlighting(classHighlighter),
        EditorView.contentAttributes.of({ 'aria-label': 'Program' }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && latest.current.onChange(state.doc.toString()),
        ),
      ],
    });
    return () => view.destroy();
  }, [props.name]);
  return <div class="editor" ref={parent} />;
}
