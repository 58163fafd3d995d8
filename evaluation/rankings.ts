// Reads rankings: what `locate` writes, or another tool's scores as JSON or CSV.
import { isRecord } from '../support/is-record.ts';
import { refuse, type Place } from '../support/problem.ts';
import { isJson, parseJson, type InputFile } from '../support/reader.ts';
import { clip } from '../support/wording.ts';
import { DELIMITERS, rowsOf, type CsvRow } from './csv.ts';
import type { FileLine } from './result.ts';

export interface ScoredLine extends FileLine {
  score: number;
}

export interface Graph {
  nodes: FileLine[];
  edges: [number, number][];
}

export interface Rankings {
  techniques: [string, ScoredLine[]][];
  graph?: Graph;
}

const HEADINGS = [/^(file(name|path)?|path)$/, /^line(no|num|number)?$/, /^(score|suspiciousness(value)?)$/];
const ENTRY_HELP = 'Each entry needs a `file`, a `line` from 1, and a `score` that is higher for a likelier fault.';

/** Other tools score DStar's division by zero as infinite. */
function numberOf(value: unknown): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : NaN;
  const text = value.trim().replaceAll('−', '-');
  if (/^[+-]?(inf(inity)?|∞)$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const [, digits, percent] = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i.exec(text) ?? [];
  return Number(digits?.replace(',', '.')) / (percent ? 100 : 1);
}

/** `1.000` is refused, as it is a thousand in some countries. */
export function lineNumberOf(value: unknown): number | undefined {
  const line = typeof value === 'string' && /^\s*\d+([.,]00?)?\s*$/.test(value) ? parseInt(value) : value;
  return Number.isSafeInteger(line) && (line as number) >= 1 ? (line as number) : undefined;
}

function scoredOf([file, line, score]: unknown[], place: Place, subject: string): ScoredLine {
  const bad = (field: string, value: unknown): never => {
    const why = (value ?? '') === '' ? `no ${field}` : `${clip(JSON.stringify(value), 40)} as its ${field}`;
    return refuse('bad-input', `${subject} has ${why}`, ENTRY_HELP, place);
  };
  if (typeof file !== 'string' || file.trim() === '') return bad('file', file);
  const entry = { file, line: lineNumberOf(line) ?? bad('line', line), score: numberOf(score) };
  return Number.isNaN(entry.score) ? bad('score', score) : entry;
}

function columnsOf({ cells }: CsvRow): number[] | undefined {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
  const columns = HEADINGS.map((heading) => names.findIndex((name) => heading.test(name)));
  return columns.includes(-1) ? undefined : columns;
}

/** The rows under the header, which a title may precede. Without a header there must be just the three columns. */
function tableOf({ name, text }: InputFile): { rows: CsvRow[]; columns: number[]; width: number } {
  for (const delimiter of DELIMITERS) {
    const rows = rowsOf(text, delimiter).filter(({ cells }) => !/^#(\s|$)/.test(cells[0]));
    const at = rows.findIndex(columnsOf);
    if (at >= 0) {
      const [header, columns] = [rows[at].cells, columnsOf(rows[at])!];
      const isRepeat = ({ cells }: CsvRow): boolean => columns.every((i) => cells[i] === header[i]);
      return { rows: rows.slice(at).filter((row) => !isRepeat(row)), columns, width: header.length };
    }
    if (rows[0]?.cells.length === 3 && lineNumberOf(rows[0].cells[1])) return { rows, columns: [0, 1, 2], width: 3 };
  }
  return refuse(
    'bad-input',
    text.trim() === '' ? `${name} is empty` : `${name} has no columns named file, line and score`,
    'Start a CSV ranking with the row `file,line,score`, or give the JSON that `locate()` renders.',
    { file: name },
  );
}

function fromCsv(input: InputFile): ScoredLine[] {
  const { rows, columns, width } = tableOf(input);
  // A spreadsheet's sum would pass for a line of a file called Total.
  const entries = rows.filter(({ cells }) => !/^(grand )?(totals?|sum):?$/i.test(cells[columns[0]]));
  return entries.map(({ line, cells }) => {
    const place = { file: input.name, line };
    if (cells.slice(width).some(Boolean))
      refuse(
        'bad-input',
        `This row has more than ${width} cells`,
        'Quote a path or a score that has a comma in it.',
        place,
      );
    return scoredOf(
      columns.map((i) => cells[i]),
      place,
      'This row',
    );
  });
}

function fromList(list: unknown, file: string, technique: string): ScoredLine[] {
  if (!Array.isArray(list)) refuse('bad-input', `The ranking \`${technique}\` is not a list`, ENTRY_HELP, { file });
  return list.map((entry, i) =>
    scoredOf([entry?.file, entry?.line, entry?.score], { file }, `Entry ${i + 1} of \`${technique}\``),
  );
}

function graphOf(graph: unknown, file: string): Graph | undefined {
  if (graph === undefined || graph === null) return undefined;
  const { nodes, edges } = graph as Partial<Graph>;
  const isNode = (node: FileLine): boolean => typeof node?.file === 'string' && Number.isInteger(node.line);
  const isEdge = (edge: number[]): boolean =>
    Array.isArray(edge) && [edge[0], edge[1]].every((i) => Number.isInteger(i) && i in nodes!);
  if (Array.isArray(nodes) && Array.isArray(edges) && nodes.every(isNode) && edges.every(isEdge))
    return { nodes, edges };
  const help = 'It needs `nodes`, each with a file and a line, and `edges`, each a pair of indexes into them.';
  return refuse('bad-input', 'The dependence graph is malformed', help, { file });
}

/** `technique` names the ranking of a file that does not name its own. */
export function readRankings(input: InputFile, technique: string): Rankings {
  const file = input.name;
  if (!isJson(input)) return { techniques: [[technique, fromCsv(input)]] };
  const json = parseJson(input);
  if (Array.isArray(json)) return { techniques: [[technique, fromList(json, file, technique)]] };
  if (!isRecord(json) || !isRecord(json.rankings)) {
    const help = 'Give the JSON that `locate()` renders, or a list of { file, line, score }.';
    refuse('bad-input', `${file} holds no rankings`, help, { file });
  }
  if ((json.level ?? 'statement') !== 'statement')
    refuse(
      'bad-input',
      `${file} ranks by ${json.level}, but faults are lines`,
      'Run `locate` again without `{ level }`.',
      { file },
    );
  return {
    techniques: Object.entries(json.rankings).map(([name, list]) => [name, fromList(list, file, name)]),
    graph: graphOf(json.graph, file),
  };
}
