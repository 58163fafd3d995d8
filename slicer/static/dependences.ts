// The program dependence graph of one function (Ferrante, Ottenstein and Warren 1987): what may depend on what, in any run.
import { parentOf, type Node } from '../../instrument/ast.ts';
import { governorsOf } from '../../instrument/control/dependence.ts';
import type { Point } from '../../instrument/control/flow.ts';
import { Accessor, mayMeet, type Access, type Accesses } from './accesses.ts';
import type { Unit } from './unit.ts';

export interface Edge {
  from: Point;
  kind: 'data' | 'control';
  label: string;
}

const isIn = ({ key }: Point, node: Node | null): boolean =>
  node !== null && typeof key !== 'string' && node.start <= key.start && key.end <= node.end;

export class Dependences {
  readonly accessor: Accessor;
  readonly #unit: Unit;
  readonly #governors: Map<Point, Point[]>;
  readonly #accesses: Map<Point, Accesses>;
  readonly #predecessors: Map<Point, Set<Point>>;

  constructor(unit: Unit) {
    const { points } = unit.flow;
    this.#unit = unit;
    this.accessor = new Accessor(unit.syntax);
    this.#governors = governorsOf(unit.flow);
    this.#accesses = new Map(
      points.map((point) => [point, this.accessor.of(unit.headOf(point).nodes, unit.headOf(point).written)]),
    );
    this.#predecessors = new Map(points.map((point) => [point, new Set()]));
    for (const point of points) {
      for (const next of point.successors) this.#predecessors.get(next)!.add(point);
      if (typeof point.key !== 'string' && point.key.type === 'TryStatement') this.#addUnwinding(point, point.key);
    }
  }

  /** An error that may be thrown governs nothing, but values do reach the handler by it. And a jump runs `finally`. */
  #addUnwinding(own: Point, { block, handler, finalizer }: Node & { type: 'TryStatement' }): void {
    const { points } = this.#unit.flow;
    const link = (from: Point[], to: Point[]): void =>
      to.forEach((target) => from.forEach((source) => this.#predecessors.get(target)!.add(source)));
    const guarded = [own, ...points.filter((point) => isIn(point, block) || isIn(point, handler))];
    link(
      guarded.filter((point) => !isIn(point, handler)),
      points.filter(({ key }) => key === handler),
    );
    link(
      guarded,
      points.filter(({ key }) => key === finalizer),
    );
    const outside = guarded
      .flatMap(({ successors }) => successors)
      .filter((next) => !guarded.includes(next) && !isIn(next, finalizer));
    link(
      points.filter((point) => isIn(point, finalizer)),
      outside,
    );
  }

  /** The points whose write a read at `point` may see. Parameters and outer variables are written at the entry. */
  writersOf(point: Point, { place }: Access): Point[] {
    const { fn, flow } = this.#unit;
    const found: Point[] = [];
    const reached = new Set(this.#predecessors.get(point));
    for (const each of reached) {
      const writes = this.#accesses.get(each)!.writes.filter((write) => mayMeet(write.place, place));
      const isParameter =
        'variable' in place && fn?.params.some(({ start, end }) => start <= place.declaredAt && place.declaredAt < end);
      if (each === flow.entry ? isParameter : writes.length > 0) found.push(each);
      if (!writes.some(({ kills }) => kills)) for (const earlier of this.#predecessors.get(each)!) reached.add(earlier);
    }
    return found;
  }

  /** What a point is handed without a variable: a `case` its discriminant, a loop its list, and a `catch` its error. */
  #handersOf({ key }: Point): Point[] {
    const { points } = this.#unit.flow;
    if (typeof key === 'string') return [];
    if (key.type === 'SwitchCase') return points.filter((each) => each.key === parentOf(key));
    if (key.type === 'ForOfStatement' || key.type === 'ForInStatement')
      return points.filter((each) => each.key === key.right);
    const mayThrow = (point: Point): boolean =>
      this.#unit
        .headOf(point)
        .nodes.some((node) => /^throw\b|[(.[]/.test(this.#unit.file.source.text.slice(node.start, node.end)));
    const { block } = key.type === 'CatchClause' ? (parentOf(key) as Node & { type: 'TryStatement' }) : { block: null };
    return points.filter((point) => isIn(point, block) && mayThrow(point));
  }

  /** With `reads`, for only those of the point. */
  causesOf(point: Point, reads?: Access[]): Edge[] {
    const data =
      (label: string) =>
      (from: Point): Edge => ({ from, kind: 'data', label });
    return [
      ...this.#governors.get(point)!.map((from): Edge => ({ from, kind: 'control', label: '' })),
      ...(reads ?? this.#accesses.get(point)!.reads).flatMap((read) =>
        this.writersOf(point, read).map(data(read.label)),
      ),
      ...this.#handersOf(point).map(data('')),
    ];
  }
}
