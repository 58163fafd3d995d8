// The static slice of a value within its function (Weiser 1981): the closure over what may depend on what.
import { Graph } from '@dagrejs/graphlib';
import { parentOf, type Node } from '../../instrument/ast.ts';
import type { Point } from '../../instrument/control/flow.ts';
import { resolveCriterion, type Target } from '../../instrument/criterion.ts';
import { groupBy } from '../../support/maps.ts';
import type { Criterion } from '../criteria/criterion.ts';
import { addEdge, MAX_NODES, type GraphOptions, type SliceGraph } from '../explain/graph.ts';
import { functionAround } from '../potential/syntax.ts';
import type { ExplainedLine, SliceData } from '../result.ts';
import { Dependences, type Edge } from './dependences.ts';
import { Unit, type ParsedFile } from './unit.ts';

export class StaticSlicing {
  readonly data: SliceData;
  readonly #unit: Unit;
  readonly #asked: Set<Point>;
  /** For each point of the slice, what it depends on, and in how many edges a criterion reaches it. */
  readonly #reached = new Map<Point, { causes: Edge[]; distance: number }>();

  /** `start` is the offset of the expression, where its line has it more than once. */
  constructor({ file, syntax }: ParsedFile, { line, expression }: Omit<Criterion, 'file'>, start?: number) {
    const targets = resolveCriterion(syntax.parsed, () => syntax.scopes, line, expression, start);
    const fn = functionAround(targets[0].node);
    const unit = (this.#unit = new Unit(file, syntax, fn));
    const dependences = new Dependences(unit);
    const own = groupBy(
      targets.filter(({ node }) => functionAround(node) === fn),
      ({ node }) => this.#pointOf(node),
    );
    this.#asked = new Set(own.keys());
    for (const [point, some] of own) {
      const causes = some.flatMap((target) => this.#causesOf(dependences, point, target));
      this.#reached.set(point, { causes, distance: 0 });
    }
    // A criterion counts whole only if the slice comes back to it.
    const whole = new Set<Point>();
    for (const queue = [...this.#reached.values()]; queue.length > 0;) {
      const { causes, distance } = queue.shift()!;
      for (const { from, kind } of causes) {
        if (whole.has(from) || (from === unit.flow.entry && kind === 'control')) continue;
        whole.add(from);
        const known = this.#reached.get(from);
        const entry = {
          causes: [...(known?.causes ?? []), ...dependences.causesOf(from)],
          distance: known?.distance ?? distance + 1,
        };
        this.#reached.set(from, entry);
        queue.push(entry);
      }
    }
    const linesOf = (points: Iterable<Point>): Set<number> =>
      new Set([...points].flatMap((point) => unit.headOf(point).lines));
    const text = expression ?? targets.map(({ node }) => file.quote([node.start, node.end])).join(', ');
    this.data = {
      version: 1,
      kind: 'static',
      criteria: [{ file: file.path, line, expression: text, occurrence: 0, occurrences: 0, value: null }],
      lines: [...linesOf(this.#reached.keys()).add(line)]
        .sort((a, b) => a - b)
        .map((each) => ({ file: file.path, line: each })),
      approximate: [],
      incomplete: [],
      executedLines: linesOf(unit.flow.points).add(line).size,
    };
  }

  /** The first and the last line of the function that the slice keeps to. */
  get extent(): [first: number, last: number] {
    const { file, fn } = this.#unit;
    return fn ? [file.lines.lineOf(fn.start), file.lines.lineOf(fn.end)] : [1, file.lines.count];
  }

  #pointOf(node: Node): Point {
    const { points, entry } = this.#unit.flow;
    for (let above: Node | undefined = node; above !== undefined; above = parentOf(above)) {
      if (above === this.#unit.fn) break;
      const found = points.find(({ key }) => key === above);
      if (found !== undefined) return found;
    }
    return entry;
  }

  #causesOf(dependences: Dependences, point: Point, target: Target): Edge[] {
    const { accessor } = dependences;
    if (target.kind === 'write')
      return [...dependences.causesOf(point), ...dependences.causesOf(point, accessor.contentsOf(target.node))];
    if (target.kind === 'value')
      return dependences.causesOf(point, [...accessor.of([target.node]).reads, ...accessor.contentsOf(target.node)]);
    return dependences.causesOf(point, target.path ? accessor.ofPath(target.path, target.node) : []);
  }

  /** How the slice uses a point. */
  #roleOf(point: Point): Pick<ExplainedLine, 'reason' | 'detail'> {
    if (this.#asked.has(point)) return { reason: 'asked', detail: this.data.criteria[0].expression };
    const uses = [...this.#reached].flatMap(([to, { causes }]) =>
      causes.flatMap((edge) => (edge.from === point ? { ...edge, line: this.#unit.headOf(to).lines[0] } : [])),
    );
    const data = uses.filter(({ kind }) => kind === 'data');
    const isControl = data.length === 0 || this.#unit.isPredicate(point);
    const lines = [...new Set((isControl ? uses : data).map(({ line }) => line))].sort((a, b) => a - b);
    const where = `line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}`;
    const labels = [...new Set(data.map(({ label }) => label))].filter(Boolean).join(', ');
    if (isControl) return { reason: 'control', detail: `governs ${where}` };
    return { reason: 'data', detail: `may give ${labels || 'a value'} to ${where}` };
  }

  explain(): ExplainedLine[] {
    const { file, name } = this.#unit;
    const points = [...this.#reached.keys()].sort((a, b) => b.successors.length - a.successors.length);
    return this.data.lines.map(({ line }) => {
      const own = points.filter((point) => this.#unit.headOf(point).lines[0] === line);
      const point = line === this.data.criteria[0].line ? [...this.#asked][0] : own.at(0);
      const role = point ? this.#roleOf(point) : { reason: 'data' as const, detail: '' };
      return {
        file: file.path,
        line,
        text: file.lines.textOf(line),
        ...role,
        relevant: 1,
        executions: 1,
        function: name,
      };
    });
  }

  graph({ maxNodes = MAX_NODES }: GraphOptions): SliceGraph {
    const { file, flow, name } = this.#unit;
    const graph: SliceGraph = new Graph({ multigraph: true });
    const idOf = (point: Point): string => String(flow.points.indexOf(point));
    const kept = [...this.#reached].sort(([, a], [, b]) => a.distance - b.distance).slice(0, maxNodes);
    for (const [point, { distance }] of kept) {
      const {
        lines: [line = 1],
        text,
      } = this.#unit.headOf(point);
      const isPredicate = this.#unit.isPredicate(point);
      graph.setNode(idOf(point), {
        file: file.path,
        line,
        function: name,
        code: [text],
        detail: '',
        isPredicate,
        distance,
        isCriterion: this.#asked.has(point),
        time: typeof point.key === 'string' ? 0 : point.key.start,
      });
    }
    for (const [point, { causes }] of kept)
      for (const { from, ...dependence } of causes)
        if (graph.hasNode(idOf(from)) && !(from === flow.entry && dependence.kind === 'control'))
          addEdge(graph, idOf(from), idOf(point), dependence);
    return graph.setGraph({ nodes: 'statement', total: this.#reached.size });
  }
}
