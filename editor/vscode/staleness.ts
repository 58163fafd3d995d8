// Notices when a file no longer has the text that an answer is about, whether it was edited here or on disk.
import * as vscode from 'vscode';
import { digestOfSource } from '../messages.ts';
import type { Shown, State } from './state.ts';
import { plain } from './text.ts';

export const staleNotice = ([first, ...others]: string[]): string =>
  `${first}${others.length > 0 ? ` and ${others.length} more have` : ' has'} changed since this run, so the answer is stale.`;

async function textOf(uri: vscode.Uri): Promise<string> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (open !== undefined) return open.getText();
  return vscode.workspace.fs.readFile(uri).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => '',
  );
}

export function watchEdits(state: State): vscode.Disposable {
  let [checked, told]: (Shown['slices'][number] | undefined)[] = [];

  async function check(isMeant: (uri: vscode.Uri) => boolean): Promise<void> {
    const { shown, slice } = state;
    if (slice === undefined) return;
    const files = Object.keys(slice.sources).filter((file) => isMeant(shown!.host.uriOf({ file })));
    const texts = await Promise.all(files.map((file) => textOf(shown!.host.uriOf({ file }))));
    if (state.slice !== slice) return;
    const changed = files.filter((file, i) => digestOfSource(texts[i]) !== slice.sources[file]);
    state.markStale([...state.stale.filter((file) => !files.includes(file)), ...changed].sort());
    if (state.stale.length === 0 || told === shown!.slices[0]) return;
    told = shown!.slices[0];
    const action = 'Save and ask again';
    if ((await vscode.window.showWarningMessage(plain(staleNotice(state.stale)), action)) === action)
      await vscode.commands.executeCommand('whyslice.again');
  }

  const checkOne = (changed: vscode.Uri): Promise<void> => check((uri) => uri.toString() === changed.toString());
  const onDisk = vscode.workspace.createFileSystemWatcher('**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx,vue,svelte}');
  return vscode.Disposable.from(
    onDisk,
    ...[onDisk.onDidChange, onDisk.onDidCreate, onDisk.onDidDelete].map((on) => on(checkOne)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkOne(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => checkOne(uri)),
    // A file may have been edited while the tests ran, or not have been saved before.
    state.onDidChange(() => checked !== state.slice && ((checked = state.slice), check(() => true))),
  );
}
