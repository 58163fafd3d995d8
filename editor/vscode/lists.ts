// The story and the suspects as lists. A click on a row goes to its line.
import * as vscode from 'vscode';
import { clip, percent } from '../../support/wording.ts';
import type { Line, ShownSlice } from '../messages.ts';
import { staleNotice } from './staleness.ts';
import type { Shown, State } from './state.ts';

export class Row extends vscode.TreeItem {
  line: Line | undefined;
  /** Its number in the story, if it is an entry. */
  entry: number | undefined;

  constructor(label: string, icon: string, colour?: string) {
    super(label);
    this.iconPath = new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
  }

  /** `kind` decides which buttons it has. */
  at(line: Line, kind: 'entry' | 'place' | 'verdict', details: string[]): this {
    const place = `${line.file.split('/').at(-1)}:${line.line}`;
    [this.line, this.contextValue] = [line, kind];
    this.description = [details[0], place, ...details.slice(1)].filter(Boolean).join('   ');
    this.tooltip = [this.label, ...details, `${line.file}:${line.line}`].filter(Boolean).join('\n');
    this.command = { title: 'Go to the line', command: 'whyslice.reveal', arguments: [line] };
    return this;
  }
}

/** More would push the values out of the row. */
const CODE_WIDTH = 56;
const WARNING = 'list.warningForeground';
const ICONS: Partial<Record<ShownSlice['entries'][number]['kind'], [icon: string, colour: string]>> = {
  value: ['symbol-variable', 'charts.blue'],
  decision: ['git-branch', 'charts.yellow'],
  skipped: ['git-branch', 'charts.purple'],
};

const caveatRows = (caveats: string[]): Row[] => caveats.map((caveat) => new Row(caveat, 'warning', WARNING));

function staleRows({ stale }: State): Row[] {
  if (stale.length === 0) return [];
  const row = new Row(staleNotice(stale), 'history', WARNING);
  row.description = 'Click to save and ask again';
  row.command = { title: 'Ask again', command: 'whyslice.again' };
  return [row];
}

function storyRows({ slices, forced }: Shown): Row[] {
  const verdicts = forced.map((each) => new Row(each.text, 'beaker').at(each, 'verdict', []));
  const slice = slices.at(-1);
  if (slice === undefined) return verdicts;
  const { heading, criterion, entries, caveats } = slice;
  // What is wrong comes before the test's name, which may fill the row.
  const top = criterion.isFailure
    ? new Row(heading.at(-1)!, 'error', 'testing.iconFailed')
    : new Row(heading[0], 'question');
  top.at(criterion, 'place', heading.slice(0, -1)).description = heading.slice(0, -1).join(' ');
  top.line = undefined;
  const rows = entries.map((entry, i) => {
    const { kind, code, detail, remarks } = entry;
    const row = new Row(
      `${i + 1}  ${clip(code, CODE_WIDTH)}`,
      ...(ICONS[kind] ?? (['circle-slash', 'charts.red'] as const)),
    );
    row.entry = i + 1;
    return row.at(entry, 'entry', [detail, remarks.length > 0 ? `(${remarks.join('; ')})` : '']);
  });
  return [...verdicts, top, ...caveatRows(caveats), ...rows];
}

function suspectRows({ suspects, caveats, slices }: Shown): Row[] {
  const rows = suspects.map((suspect) => {
    const { rank, file, line, chance, evidence, fixes } = suspect;
    const label = `${rank}  ${file.split('/').at(-1)}:${line}  ${percent(chance)}`;
    const row = fixes.length > 0 ? new Row(label, 'lightbulb-autofix', 'charts.yellow') : new Row(label, 'target');
    row.at(suspect, 'place', evidence).description = evidence.join('; ');
    return row;
  });
  return [...caveatRows(caveats.filter((caveat) => !slices.at(-1)?.caveats.includes(caveat))), ...rows];
}

export function showLists(state: State): vscode.Disposable {
  const list = (id: string, rowsOf: (shown: Shown) => Row[]): vscode.Disposable =>
    vscode.window.registerTreeDataProvider<Row>(id, {
      onDidChangeTreeData: state.onDidChange,
      getTreeItem: (row) => row,
      getChildren: (parent) => (parent === undefined && state.shown ? rowsOf(state.shown) : []),
    });
  return vscode.Disposable.from(
    list('whyslice.story', (shown) => [...staleRows(state), ...storyRows(shown)]),
    list('whyslice.suspects', suspectRows),
  );
}
