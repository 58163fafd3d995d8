// The VS Code extension. It holds no analysis, and only shows what the project's own whyslice answers.
import * as vscode from 'vscode';
import type { Line } from '../messages.ts';
import { cursor, type Pointed } from './cursor.ts';
import { Debugging } from './debugging.ts';
import { decorateEditors } from './decorations.ts';
import { showDiagnostics } from './diagnostics.ts';
import { GraphPanel } from './graph.ts';
import { showLenses } from './lenses.ts';
import { showLists, type Row } from './lists.ts';
import { Projects } from './projects.ts';
import { Questions } from './questions.ts';
import { watchEdits } from './staleness.ts';
import { State } from './state.ts';
import { plain } from './text.ts';

/** It opens where code is being edited, and so not over the graph. */
async function reveal(uri: vscode.Uri, { line }: Line): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(Math.min(line, document.lineCount) - 1);
  const start = range.start.with(undefined, firstNonWhitespaceCharacterIndex);
  const { viewColumn } = vscode.window.visibleTextEditors.find((each) => each.viewColumn !== undefined) ?? {};
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start), viewColumn });
}

/** The problems that another test command may not have. */
const OF_THE_COMMAND = ['no-process', 'cannot-start', 'no-tests', 'no-such-test'];

async function tell({ message, code }: Error & { code?: string }): Promise<void> {
  const actions = OF_THE_COMMAND.includes(code!) ? ['Set the test command'] : [];
  if (await vscode.window.showErrorMessage(plain(message), ...actions))
    await vscode.commands.executeCommand('workbench.action.openWorkspaceSettings', 'whyslice.command');
}

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const [projects, state] = [new Projects(), new State()];
  const [debugging, graph] = [new Debugging(projects), new GraphPanel(state)];
  const questions = new Questions(projects, state, debugging);
  const commands: Record<string, (argument: never) => unknown> = {
    // A lens and the Testing view say which test is meant. The context menu gives only the file.
    test: (given?: Pointed | vscode.Uri) => questions.test(given && 'uri' in given ? given : cursor()),
    tests: () => questions.test(),
    value: () => questions.value(),
    variable: (given) => questions.variable(given),
    whyNot: () => questions.whyNot(),
    force: () => questions.force(),
    goOn: ({ entry }: Row) => questions.goOn(entry!),
    back: () => state.update({ slices: state.shown!.slices.slice(0, -1) }),
    again: () => questions.again(),
    clear: () => questions.clear(),
    graph: () => graph.open(),
    reveal: (line: Line) => reveal(state.shown!.host.uriOf(line), line),
    replay(row?: Row) {
      if (state.slice === undefined) throw new Error('There is no recording to replay. Ask a question first.');
      return debugging.replay(state.shown!.host, { slice: state.slice.id, entry: row?.entry, line: row?.line });
    },
    stepBackIn: () => debugging.stepBackIn(),
  };
  for (const [name, command] of Object.entries(commands))
    subscriptions.push(
      vscode.commands.registerCommand(`whyslice.${name}`, async (argument: never) => {
        try {
          await command(argument);
        } catch (error) {
          if (!(error instanceof vscode.CancellationError)) void tell(error as Error);
        }
      }),
    );
  subscriptions.push(projects, graph, debugging.register(), showLenses());
  subscriptions.push(...[showLists, decorateEditors, showDiagnostics, watchEdits].map((start) => start(state)));
}
