// One function, or the top level of a file, as the points of its control-flow graph.
import {
  isFunction,
  isTypeOnly,
  parentOf,
  targetsOf,
  walk,
  type FunctionNode,
  type Node,
} from '../../instrument/ast.ts';
import { flowOf, type FlowGraph, type Point } from '../../instrument/control/flow.ts';
import { getOrInsert } from '../../support/maps.ts';
import { nearest } from '../../support/nearest.ts';
import { refuse } from '../../support/problem.ts';
import { SourceFile } from '../../trace/trace.ts';
import { nameOfFunction, Syntax } from '../potential/syntax.ts';

export interface Head {
  /** What a point evaluates by itself, and the targets that it assigns apart from that. */
  nodes: Node[];
  written: Node[];
  /** The first is where it is shown. */
  lines: number[];
  text: string;
}

const WIDTH = 48;
/** Reaching definitions take time with the square of this. */
const MOST_POINTS = 2000;

export interface ParsedFile {
  file: SourceFile;
  syntax: Syntax;
}

export function parseFile(path: string, text: string): ParsedFile {
  const file = new SourceFile({ path, text, firstSite: 0, sites: [], guards: [] });
  return { file, syntax: new Syntax(file, new Set()) };
}

/** The innermost function around a line or the first of a name; nothing for the top level. */
export function functionIn(file: SourceFile, { program }: Syntax, which: string | number): FunctionNode | undefined {
  const all: FunctionNode[] = [];
  walk(program, (node) => void (isFunction(node) && node.body && all.push(node)));
  if (typeof which === 'number') {
    const around = all.filter(({ start, end }) => file.lines.lineOf(start) <= which && which <= file.lines.lineOf(end));
    // A callback of one line shares that with the code around it.
    return (
      around.findLast(({ start, end }) => file.lines.lineOf(start) < file.lines.lineOf(end)) ??
      around.find((node) => nameOfFunction(node))
    );
  }
  const found = all.find((node) => nameOfFunction(node) === which);
  if (found !== undefined) return found;
  const names = [...new Set(all.flatMap((node) => nameOfFunction(node) ?? []))];
  const [near] = nearest(which, names);
  const help = near ? `Did you mean \`${near}\`?` : `Give a line of it, as in \`${file.path}:12\`.`;
  refuse('no-such-function', `${file.path} has no function \`${which}\``, help);
}

export class Unit {
  readonly file: SourceFile;
  readonly syntax: Syntax;
  readonly fn: FunctionNode | undefined;
  readonly flow: FlowGraph;
  readonly #heads = new Map<Point, Head>();

  constructor(file: SourceFile, syntax: Syntax, fn: FunctionNode | undefined) {
    [this.file, this.syntax, this.fn] = [file, syntax, fn];
    const body = fn?.body ?? syntax.program;
    const statements = body.type === 'BlockStatement' || body.type === 'Program' ? body.body : [body];
    this.flow = flowOf(statements.filter((node) => !isTypeOnly(node) && !isFunction(declaredBy(node))));
    if (this.flow.points.length > MOST_POINTS) {
      const message = `${this.name ?? 'The top level'} has more than ${MOST_POINTS} statements`;
      refuse('too-large', message, 'Pick a smaller function.', { file: file.path });
    }
  }

  /** Nothing for the top level. */
  get name(): string | undefined {
    return this.fn && (nameOfFunction(this.fn) ?? `(anonymous):${this.file.lines.lineOf(this.fn.start)}`);
  }

  #linesOf(first: number, nodes: Node[]): number[] {
    const lines = new Set([this.file.lines.lineOf(first)]);
    for (const root of nodes)
      walk(root, (node) => {
        lines.add(this.file.lines.lineOf(node.start));
        // A call is made where its callee ends.
        if ('callee' in node) lines.add(this.file.lines.lineOf(node.callee.end));
        return !isFunction(node);
      });
    return [...lines];
  }

  #head({ key }: Point): Head {
    const { file, fn } = this;
    const quote = (node: Node): string => file.quote([node.start, node.end], WIDTH);
    const head = (text: string, at: number, nodes: Node[], written: Node[] = []): Head => ({
      text,
      nodes,
      written,
      lines: this.#linesOf(at, nodes),
    });
    if (key === 'entry' && fn)
      return head(
        `entry ${this.name}(${fn.params
          .flatMap(targetsOf)
          .map((node) => ('name' in node ? node.name : ''))
          .join(', ')})`,
        fn.start,
        fn.params,
      );
    if (typeof key === 'string') return { text: key, nodes: [], written: [], lines: [] };
    const tested = (word: string, test: Node | null): Head =>
      head(`${word} (${test ? quote(test) : ';;'})`, (test ?? key).start, test ? [test] : []);
    switch (key.type) {
      case 'IfStatement':
        return tested('if', key.test);
      case 'WhileStatement':
      case 'DoWhileStatement':
        return tested('while', key.test);
      case 'ForStatement':
        return tested('for', key.test);
      case 'SwitchStatement':
        return tested('switch', key.discriminant);
      case 'SwitchCase':
        return head(`case ${quote(key.test!)}`, key.start, [key.test!]);
      case 'ForOfStatement':
      case 'ForInStatement':
        return head(
          `for (${file.quote([key.left.start, key.right.end], WIDTH)})`,
          key.start,
          [key.left, key.right],
          targetsOf(key.left),
        );
      case 'TryStatement':
        return head('try', key.start, []);
      case 'CatchClause':
        return head(
          `catch${key.param ? ` (${quote(key.param)})` : ''}`,
          key.start,
          [],
          key.param ? targetsOf(key.param) : [],
        );
      default:
        return parentOf(key)!.type === 'TryStatement'
          ? head('finally', key.start, [])
          : head(quote(key), key.start, [key]);
    }
  }

  /** The entry has two successors only so that the whole body depends on it. */
  isPredicate(point: Point): boolean {
    return point !== this.flow.entry && point.successors.length > 1;
  }

  headOf(point: Point): Head {
    return getOrInsert(this.#heads, point, () => this.#head(point));
  }
}

const declaredBy = (node: Node): Node => ('declaration' in node && node.declaration) || node;
