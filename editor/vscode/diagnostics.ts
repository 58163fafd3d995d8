// The failure and its suspects as diagnostics, and the fixes that the re-runs have confirmed as quick fixes.
import * as vscode from 'vscode';
import { groupBy } from '../../support/maps.ts';
import { percent } from '../../support/wording.ts';
import type { Line, ShownFix, ShownSuspect } from '../messages.ts';
import { LANGUAGES } from './lenses.ts';
import type { State } from './state.ts';

const SOURCE = 'whyslice';
const { Error: ERROR, Warning: WARNING, Information: INFORMATION } = vscode.DiagnosticSeverity;

/** Many marks would hide the likely ones. The list of suspects has the others. */
const isMarked = ({ rank, chance, fixes }: ShownSuspect): boolean => rank === 1 || chance >= 0.05 || fixes.length > 0;

function actionOf(document: vscode.TextDocument, { line, count, lines }: ShownFix): vscode.CodeAction {
  const change = lines.length === 0 ? 'remove this statement' : lines.map((each) => each.trim()).join(' ');
  const action = new vscode.CodeAction(
    `Possible fix, which the tests accept: ${change}`,
    vscode.CodeActionKind.QuickFix,
  );
  const [start, last] = [new vscode.Position(line - 1, 0), document.lineAt(line + count - 2)];
  action.edit = new vscode.WorkspaceEdit();
  // VS Code gives the new text the file's own line breaks.
  action.edit.replace(
    document.uri,
    (lines.length === 0 ? last.rangeIncludingLineBreak : last.range).with(start),
    lines.join('\n'),
  );
  return action;
}

export function showDiagnostics(state: State): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection(SOURCE);

  async function update(): Promise<void> {
    const shown = state.current;
    const [first] = shown?.slices ?? [];
    const all: (Line & { message: string; severity: vscode.DiagnosticSeverity })[] = [
      ...(first?.criterion.isFailure
        ? [{ ...first.criterion, message: first.heading.join(': '), severity: ERROR }]
        : []),
      ...(shown?.suspects ?? []).filter(isMarked).map((suspect) => ({
        ...suspect,
        message: [`Suspect ${suspect.rank}, with a chance of ${percent(suspect.chance)}`, ...suspect.evidence].join(
          '\n',
        ),
        severity: suspect.rank === 1 ? WARNING : INFORMATION,
      })),
    ];
    const byFile = [...groupBy(all, ({ file }) => file)].map(
      async ([file, own]): Promise<[vscode.Uri, vscode.Diagnostic[]]> => {
        const uri = shown!.host.uriOf({ file });
        const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
        const diagnostics = own
          .filter(({ line }) => line <= (document?.lineCount ?? 0))
          .map(({ line, message, severity }) => {
            const { range, firstNonWhitespaceCharacterIndex: indent } = document!.lineAt(line - 1);
            return Object.assign(
              new vscode.Diagnostic(range.with(range.start.with(undefined, indent)), message, severity),
              { source: SOURCE },
            );
          });
        return [uri, diagnostics];
      },
    );
    const entries = await Promise.all(byFile);
    if (state.current !== shown) return;
    collection.clear();
    collection.set(entries);
  }

  const provideCodeActions = (
    document: vscode.TextDocument,
    { start, end }: vscode.Range,
    context: vscode.CodeActionContext,
  ): vscode.CodeAction[] => {
    const shown = state.current;
    const isAsked = (each: Line): boolean =>
      shown!.host.uriOf(each).toString() === document.uri.toString() &&
      each.line > start.line &&
      each.line <= end.line + 1;
    const isIn = (fix: ShownFix): boolean => shown!.host.uriOf(fix).toString() === document.uri.toString();
    const fixes = (shown?.suspects ?? []).flatMap((suspect) =>
      suspect.fixes.filter((fix) => isIn(fix) && (isAsked(suspect) || isAsked(fix))),
    );
    const diagnostics = context.diagnostics.filter(({ source }) => source === SOURCE);
    return fixes.map((fix) => Object.assign(actionOf(document, fix), { diagnostics }));
  };

  return vscode.Disposable.from(
    collection,
    state.onDidChange(update),
    vscode.languages.registerCodeActionsProvider(
      [...LANGUAGES, 'vue', 'svelte'],
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
