// In each editor: the values beside the lines of the slice, and the other lines dimmed.
import * as vscode from 'vscode';
import type { Line } from '../messages.ts';
import type { State } from './state.ts';

const LONGEST = 160;

const beside = (colour: string, fontWeight?: string): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor(colour), margin: '0 0 0 2em', fontStyle: 'italic', fontWeight },
  });

export function decorateEditors(state: State): vscode.Disposable {
  const styles = {
    told: beside('debugTokenExpression.name'),
    listed: beside('editorCodeLens.foreground'),
    wrong: beside('editorError.foreground'),
    forced: beside('editorWarning.foreground', 'bold'),
  };
  const dimmed = vscode.window.createTextEditorDecorationType({ opacity: '0.4' });

  function decorate(editor: vscode.TextEditor): void {
    const { document } = editor;
    const shown = state.current;
    const slice = shown?.slices.at(-1);
    const here = <T extends Line>(all: T[] = []): T[] =>
      all.filter(
        (each) => shown!.host.uriOf(each).toString() === document.uri.toString() && each.line <= document.lineCount,
      );
    // A line has one note, and a later one here takes the place of an earlier.
    const notes = new Map<number, [style: keyof typeof styles, text: string]>();
    for (const { line, detail } of here(slice?.lines)) notes.set(line, ['listed', detail]);
    slice?.entries.forEach(
      (entry, i) => here([entry]).length > 0 && notes.set(entry.line, ['told', `[${i + 1}] ${entry.detail}`]),
    );
    for (const { line, isFailure } of here(slice && [slice.criterion]))
      if (isFailure) notes.set(line, ['wrong', slice!.heading.at(-1)!]);
    const isInSlice = new Set(notes.keys());
    for (const { line, text } of here(shown?.forced.toReversed())) notes.set(line, ['forced', text]);

    for (const [name, style] of Object.entries(styles)) {
      const own = [...notes].filter(([, [each, text]]) => each === name && text !== '');
      const options = own.map(([line, [, text]]): vscode.DecorationOptions => {
        const { end } = document.lineAt(line - 1).range;
        const contentText = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
        return { range: new vscode.Range(end, end), renderOptions: { after: { contentText } } };
      });
      editor.setDecorations(style, options);
    }
    // A file with no line in the slice is left alone, as the user has opened it for another reason.
    const dims = isInSlice.size > 0 && vscode.workspace.getConfiguration('whyslice').get('dim', true);
    const lines = Array.from({ length: dims ? document.lineCount : 0 }, (_, i) => i).filter(
      (i) => !isInSlice.has(i + 1),
    );
    editor.setDecorations(
      dimmed,
      lines.map((i) => document.lineAt(i).range),
    );
  }

  const decorateAll = (): void => vscode.window.visibleTextEditors.forEach(decorate);
  return vscode.Disposable.from(
    ...Object.values(styles),
    dimmed,
    state.onDidChange(decorateAll),
    vscode.window.onDidChangeVisibleTextEditors(decorateAll),
    vscode.workspace.onDidChangeConfiguration(decorateAll),
  );
}
