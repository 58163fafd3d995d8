// Finds the project that a file belongs to, and starts that project's own whyslice. Nothing else starts a process.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as vscode from 'vscode';
import { Host } from './host.ts';

/** The nearest package, and at most the folder of the workspace. */
function folderOf(uri: vscode.Uri): vscode.Uri {
  const top = vscode.workspace.getWorkspaceFolder(uri)?.uri;
  // Trust is given to a workspace, so a file outside it has none.
  if (top === undefined || uri.scheme !== 'file')
    throw new Error('whyslice works on the saved files of an open folder.');
  for (let folder = uri; folder.path.length > top.path.length; folder = vscode.Uri.joinPath(folder, '..'))
    if (existsSync(path.join(folder.fsPath, 'package.json'))) return folder;
  return top;
}

function commandLineIn(folder: string, installed: string): string {
  if (installed !== '') return path.resolve(folder, installed, 'dist/cli/main.js');
  try {
    return path.join(createRequire(path.join(folder, 'package.json')).resolve('whyslice'), '../cli/main.js');
  } catch {
    throw new Error(
      'This project has no whyslice. Install it as a dev dependency, or give its folder in the setting whyslice.path.',
    );
  }
}

export class Projects {
  readonly log = vscode.window.createOutputChannel('whyslice');
  readonly #hosts = new Map<string, Host>();
  readonly #watching = vscode.workspace.onDidChangeConfiguration((change) => {
    if (['command', 'node', 'path'].some((name) => change.affectsConfiguration(`whyslice.${name}`))) this.#stopAll();
  });

  /** Without a file, the project of the one that is being edited, or else the first folder. */
  hostFor(uri?: vscode.Uri): Host {
    if (!vscode.workspace.isTrusted)
      throw new Error("whyslice runs the project's code, so it does nothing until you trust this workspace.");
    const edited = vscode.window.activeTextEditor?.document.uri;
    const inside =
      edited && vscode.workspace.getWorkspaceFolder(edited) ? edited : vscode.workspace.workspaceFolders?.[0]?.uri;
    const folder = folderOf(uri ?? inside ?? vscode.Uri.file('/'));
    const known = this.#hosts.get(folder.path);
    if (known !== undefined && !known.hasEnded) return known;
    const settings = vscode.workspace.getConfiguration('whyslice', folder);
    const main = commandLineIn(folder.fsPath, settings.get('path', ''));
    const command = [settings.get('node', 'node'), main, 'editor', '--', ...settings.get<string[]>('command', [])];
    return this.#hosts.set(folder.path, new Host(folder, command, this.log)).get(folder.path)!;
  }

  #stopAll(): void {
    for (const host of this.#hosts.values()) host.dispose();
    this.#hosts.clear();
  }

  dispose(): void {
    this.#stopAll();
    this.#watching.dispose();
    this.log.dispose();
  }
}
