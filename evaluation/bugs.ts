// Which bugs to evaluate: the one that the options describe, or those of a manifest.
import { isRecord } from '../support/is-record.ts';
import { nearest } from '../support/nearest.ts';
import { demand, demandCount, refuse, WhysliceError, type Problem } from '../support/problem.ts';
import { isJson, parseJson, tidyPath, type InputFile, type Reader } from '../support/reader.ts';
import { lineNumberOf } from './rankings.ts';
import type { FileLine } from './result.ts';
import path from 'node:path';

export interface EvaluateOptions {
  /** The rankings of one bug, or a manifest of many. Only one bug takes the options after `cwd`. */
  file: string;
  cwd?: string;
  /** Faulty lines, each as `FILE:LINE` or `FILE:LINE-LINE`. */
  fault?: string[];
  /** A file with the fix, as a unified diff. */
  diff?: string;
  /** The folder that the ranked paths start from. The default is the working directory. */
  source?: string;
  /** How many statements the program has. */
  statements?: number;
}

/** Its paths start from the working directory. */
export interface Bug {
  id: string;
  rankings: { file: string; technique?: string }[];
  faults: FileLine[];
  diff?: string;
  source?: string;
  statements?: number;
}

const FIELDS = ['id', 'rankings', 'faults', 'diff', 'source', 'statements'];
/** A longer range is a slip of the finger. */
const LONGEST_FAULT = 100_000;

function linesOf(fault: unknown): FileLine[] {
  const help = 'Write it as FILE:LINE or FILE:FIRST-LAST, such as src/cart.js:12-14. Lines count from 1.';
  const message = `${JSON.stringify(fault)} is no faulty line`;
  if (isRecord(fault)) {
    const { file } = fault;
    const lines = [fault.lines ?? fault.line].flat().map(lineNumberOf);
    const isSound = typeof file === 'string' && lines.every((line) => line !== undefined);
    demand(isSound, message, 'Give it a `file`, and a `line` or a list of `lines`. Lines count from 1.');
    return lines.map((line) => ({ file, line }));
  }
  // A column, as an editor copies it, is passed over.
  const [, file, first, last = first] = /^(.+?):\s*(\d+)(?:\s*[-–]\s*(\d+)|:\d+)?\s*$/.exec(String(fault)) ?? [];
  const length = Number(last) - Number(first) + 1;
  demand(Number(first) >= 1 && length >= 1 && length <= LONGEST_FAULT, message, help);
  return Array.from({ length }, (_, i) => ({ file, line: Number(first) + i }));
}

function bugOf(entry: unknown, id: string, folder: string): Bug {
  const shape = 'A bug is { "id", "rankings", "faults" or "diff" }; see docs/evaluate.md.';
  demand(isRecord(entry), 'It is not an object', shape);
  const pathOf = (name: unknown, field: string): string => {
    demand(typeof name === 'string' && name.trim() !== '', `\`${field}\` needs a path`, 'Start it from the manifest.');
    return path.isAbsolute(name) ? name : path.join(folder, tidyPath(name));
  };
  const optional = (field: string): string | undefined =>
    (entry[field] ?? undefined) === undefined ? undefined : pathOf(entry[field], field);
  const rankings = [entry.rankings ?? []]
    .flat()
    .flatMap((each): Bug['rankings'] =>
      isRecord(each)
        ? Object.entries(each).map(([technique, name]) => ({ technique, file: pathOf(name, technique) }))
        : [{ file: pathOf(each, 'rankings') }],
    );
  const faults = [entry.faults ?? []].flat().flatMap(linesOf);
  const [diff, source] = [optional('diff'), optional('source')];
  const statements = (lineNumberOf(entry.statements) ?? entry.statements ?? undefined) as number | undefined;
  demand(rankings.length > 0, 'It has no `rankings`', shape);
  demand(faults.length > 0 || diff !== undefined, 'It has neither `faults` nor a `diff`', shape);
  demandCount('number of statements', statements, 1);
  return { id, rankings, faults, diff, source, statements };
}

/** Says which bug of a manifest a problem is about. */
export const about = (id: string, manifest: string, problem: Problem): Problem => ({
  ...problem,
  message: `Bug ${id}: ${problem.message}`,
  place: problem.place ?? { file: manifest },
});

function manifestOf(entries: unknown[], file: string, warnings: Problem[]): Bug[] {
  if (entries.length === 0)
    refuse('bad-input', `${file} lists no bug`, 'For an empty ranking, add `{ fault }` or `{ diff }`.', { file });
  const ids = new Set<string>();
  return entries.map((entry, i) => {
    const fields = isRecord(entry) ? entry : {};
    const id = /string|number/.test(typeof fields.id) ? String(fields.id) : String(i + 1);
    if (ids.has(id))
      refuse('bad-input', `Two bugs have the id ${id}`, 'Give each its own, so that none counts twice.', { file });
    ids.add(id);
    for (const key of Object.keys(fields).filter((each) => !FIELDS.includes(each))) {
      const [meant] = nearest(key, FIELDS).filter((field) => !(field in fields));
      const problem: Problem = {
        code: 'unknown-field',
        message: `\`${key}\` is not read`,
        help: `Did you mean \`${meant}\`?`,
      };
      if (meant !== undefined) warnings.push(about(id, file, problem));
    }
    try {
      return bugOf(entry, id, path.dirname(file));
    } catch (error) {
      throw error instanceof WhysliceError ? new WhysliceError(about(id, file, error.problem)) : error;
    }
  });
}

function entriesOf(input: InputFile, hasFault: boolean): unknown[] | undefined {
  const json = isJson(input) ? parseJson(input) : undefined;
  if (isRecord(json)) return Array.isArray(json.bugs) ? json.bugs : undefined;
  if (!Array.isArray(json)) return undefined;
  const isManifest = hasFault ? json[0]?.rankings !== undefined : json[0]?.score === undefined;
  return isManifest ? json : undefined;
}

export function bugsOf(
  { file, fault = [], diff, source, statements }: EvaluateOptions,
  reader: Reader,
  warnings: Problem[],
): { bugs: Bug[]; isManifest: boolean } {
  demand(typeof file === 'string', 'There is nothing to evaluate', 'Give `file`: a ranking, or a manifest of bugs.');
  demandCount('number of statements', statements, 1);
  const faults = [fault].flat().flatMap(linesOf);
  const hasFault = faults.length > 0 || diff !== undefined;
  const entries = entriesOf(reader.read(file), hasFault);
  if (entries !== undefined) {
    demand(
      !hasFault && source === undefined && statements === undefined,
      `${file} is a manifest, but the options describe one bug`,
      'Leave out `{ fault }`, `{ diff }`, `{ source }` and `{ statements }`. Give each bug its own `faults`, `diff`, `source` and `statements` in the manifest.',
    );
    return { bugs: manifestOf(entries, file, warnings), isManifest: true };
  }
  demand(
    hasFault,
    `There is no known fault to judge ${file} by`,
    "Add `{ fault: ['FILE:LINE'] }` or `{ diff: 'FIX.patch' }`.",
  );
  const bug = { id: path.parse(file).name, rankings: [{ file }], faults, diff, source: source ?? '.', statements };
  return { bugs: [bug], isManifest: false };
}
