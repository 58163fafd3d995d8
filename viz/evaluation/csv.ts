// An evaluation as one long table, which a spreadsheet can filter or pivot.
import { CUTOFFS, type Accuracy, type EvaluationData } from '../../evaluation/result.ts';
import { accuracyOf } from '../../evaluation/summary.ts';
import { printable } from '../printable.ts';

type Cell = string | number | null;

const HEADER = ['group', 'name', 'technique', 'bugs', ...CUTOFFS.map((n) => `top${n}`), 'einspect', 'exam', 't_score'];

function written(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A spreadsheet would run it as a formula.
  const text = printable(cell).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function rowOf(group: string, name: string, accuracy: Accuracy, einspect: number | null = null): Cell[] {
  const { technique, bugs, einspectAt, exam, tScore } = accuracy;
  return [group, name, technique, bugs, ...CUTOFFS.map((n) => einspectAt[n]), einspect, exam, tScore];
}

export function renderCsv({ techniques, byPattern, byAction, bugs }: EvaluationData): string {
  const rows = [
    HEADER,
    ...techniques.map((each) => rowOf('all', '', each)),
    ...byPattern.flatMap((kind) => kind.techniques.map((each) => rowOf('pattern', kind.name, each))),
    ...byAction.flatMap((kind) => kind.techniques.map((each) => rowOf('action', kind.name, each))),
    ...bugs.flatMap((bug) =>
      accuracyOf([bug]).map((each) => rowOf('bug', bug.id, each, bug.techniques[each.technique].einspect)),
    ),
  ];
  return rows.map((row) => `${row.map(written).join(',')}\n`).join('');
}
