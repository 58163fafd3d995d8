// "Why does this test fail?" above each test. Opening a file must start no process, so tests are found by their look.
import * as vscode from 'vscode';
import { isNamedAsTest } from '../../support/test-files.ts';

export const LANGUAGES = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'];

const TEST =
  /^\s*(?:await\s+)?(?:f?it|test|tape|specify|(?:t|tap|st)\.test)(?:\.(?:only|concurrent|serial|sequential|each|for|\w+If))*\s*[(`<]/;

export function showLenses(): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const isWanted = vscode.workspace.getConfiguration('whyslice').get('codeLens', true);
    if (!isWanted || !isNamedAsTest(vscode.workspace.asRelativePath(document.uri, false))) return [];
    const lines = Array.from({ length: document.lineCount }, (_, i) => document.lineAt(i));
    return lines
      .filter(({ text }) => TEST.test(text))
      .map(({ range }) => {
        const command = { title: 'Why does this test fail?', command: 'whyslice.test' };
        return new vscode.CodeLens(range, { ...command, arguments: [{ uri: document.uri, range }] });
      });
  }
  const selector = LANGUAGES.map((language) => ({ language, scheme: 'file' }));
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(selector, { provideCodeLenses, onDidChangeCodeLenses: changed.event }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('whyslice') && changed.fire()),
  );
}
