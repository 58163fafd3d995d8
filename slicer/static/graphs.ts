// The three static graphs of a function, as plain data.
import { postDominators } from '../../instrument/control/dependence.ts';
import type { Point } from '../../instrument/control/flow.ts';
import { groupBy } from '../../support/maps.ts';
import { refuse } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import { Dependences } from './dependences.ts';
import { functionIn, Unit, type ParsedFile } from './unit.ts';

export interface FunctionOptions {
  file: string;
  /** Its name, or a line of it. The default is the top level of the file. */
  function?: string | number;
  cwd?: string;
}

export interface FunctionNode {
  /** Null for `exit`, and for `entry` at the top level. */
  line: number | null;
  text: string;
  isPredicate: boolean;
}

/** `from` and `to` are indexes of nodes. */
export interface FunctionEdge {
  from: number;
  to: number;
  labels: string[];
}

export interface FunctionData {
  version: 1;
  file: string;
  /** Missing for the top level. */
  function?: string;
  /** `entry`, then the statements in the order of the text, then `exit`. */
  nodes: FunctionNode[];
  flow: FunctionEdge[];
  /** From each node's immediate post-dominator to that node. */
  postDominators: FunctionEdge[];
  /** From a cause to what may depend on it. */
  dependences: (FunctionEdge & { kind: 'data' | 'control' })[];
}

function outcomesOf({ key }: Point): string[] {
  const type = typeof key === 'string' ? key : key.type;
  if (/^For(In|Of)/.test(type)) return ['next', 'done'];
  return type === 'TryStatement'
    ? ['', 'error']
    : /^(If|For|While|DoWhile)Statement|SwitchCase/.test(type)
      ? ['true', 'false']
      : ['', 'skip'];
}

export function graphsOf({ file, syntax }: ParsedFile, which: FunctionOptions['function']): FunctionData {
  if (typeof which === 'number' && which > file.lines.count) {
    const message = `${file.path} has only ${plural(file.lines.count, 'line')}`;
    refuse('no-such-line', message, 'Check the line number.');
  }
  const unit = new Unit(file, syntax, which === undefined ? undefined : functionIn(file, syntax, which));
  const { entry, exit, points } = unit.flow;
  // A loop's head has its list or its first statement before its test.
  const offsetOf = (point: Point): number =>
    unit.headOf(point).nodes.at(-1)?.end ?? (point.key as { start: number }).start;
  const inner = points.filter(({ key }) => typeof key !== 'string');
  const shown = [
    entry,
    ...inner.sort((a, b) => offsetOf(a) - offsetOf(b) || a.successors.length - b.successors.length),
    exit,
  ];
  const indexOf = (point: Point): number => shown.indexOf(point.key === 'end' ? exit : point);
  const edge = (from: Point, to: Point, ...labels: string[]): FunctionEdge => ({
    from: indexOf(from),
    to: indexOf(to),
    labels: [...new Set(labels)].filter(Boolean),
  });

  const parents = postDominators(unit.flow);
  const dependences = new Dependences(unit);
  // The edge from `entry` to `exit` serves only to make the whole body depend on `entry`.
  const [first] = entry.successors;
  return {
    version: 1,
    file: file.path,
    function: unit.name,
    nodes: shown.map((point) => {
      const { lines, text } = unit.headOf(point);
      return { line: lines.at(0) ?? null, text, isPredicate: unit.isPredicate(point) };
    }),
    flow: shown.flatMap((point) =>
      point === entry
        ? edge(entry, first)
        : point.successors.map((next, i) => edge(point, next, unit.isPredicate(point) ? outcomesOf(point)[i] : '')),
    ),
    postDominators: shown.slice(0, -1).map((point) => edge(point === entry ? first : parents.get(point)!, point)),
    dependences: shown.slice(1, -1).flatMap((point) =>
      [...groupBy(dependences.causesOf(point), ({ from, kind }) => `${indexOf(from)} ${kind}`).values()].map(
        (same) => ({
          ...edge(same[0].from, point, ...same.map(({ label }) => label)),
          kind: same[0].kind,
        }),
      ),
    ),
  };
}
