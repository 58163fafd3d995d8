// The control-flow graph of one function. Each statement, and each part of a loop's head, is a point.
//
//   if (a) return;   =>   entry -> if, exit     if -> return, f()
//   f();                  return -> exit        f() -> end -> exit
//
// Every point has a path to the exit, as post-dominators need: even `for (;;)` has an edge past its body.
import { isLoop, type Node, type NodeOf } from '../ast.ts';

export interface Point {
  /** What it stands for; see `FlowGraph.points`. */
  key: Node | 'entry' | 'end' | 'exit';
  successors: Point[];
}

export interface FlowGraph {
  entry: Point;
  exit: Point;
  /**
   * A simple statement, `if`, `switch` and `try` stand for themselves, and a loop for its test. A loop's `init`,
   * `update` and `right`, each `case`, `catch` and `finally` have points of their own. `end` is where the body runs out.
   */
  points: Point[];
}

interface Jumps {
  /** By label; the empty label is the unlabelled target. */
  breaks: Map<string, Point>;
  continues: Map<string, Point>;
  throws: Point;
}

/** Only an explicit `throw` has an edge: a call that merely could have thrown governs nothing. */
export function flowOf(body: Node[]): FlowGraph {
  const points: Point[] = [];
  const point = (key: Point['key'], ...successors: Point[]): Point => points[points.push({ key, successors }) - 1];
  const exit = point('exit');

  const extended = (targets: Map<string, Point>, labels: string[], to: Point): Map<string, Point> =>
    new Map([...targets, ...labels.map((label) => [label, to] as const)]);

  function list(statements: Node[], next: Point, jumps: Jumps): Point {
    return statements.reduceRight((following, statement) => link(statement, following, jumps, []), next);
  }

  function loop(node: Node & { body: Node }, next: Point, jumps: Jumps, labels: string[]): Point {
    const test = point(node);
    const again = node.type === 'ForStatement' && node.update ? point(node.update, test) : test;
    const breaks = extended(jumps.breaks, [''], next);
    const first = link(
      node.body,
      again,
      { ...jumps, breaks, continues: extended(jumps.continues, ['', ...labels], again) },
      [],
    );
    test.successors.push(first, next);
    if (node.type === 'DoWhileStatement') return first;
    if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') return point(node.right, test);
    return node.type === 'ForStatement' && node.init ? point(node.init, test) : test;
  }

  function cases(node: NodeOf<'SwitchStatement'>, next: Point, jumps: Jumps): Point {
    const inner = { ...jumps, breaks: extended(jumps.breaks, [''], next) };
    const bodies: Point[] = [];
    node.cases.reduceRight((following, { consequent }, i) => (bodies[i] = list(consequent, following, inner)), next);
    const otherwise = bodies[node.cases.findIndex(({ test }) => test === null)] ?? next;
    return point(
      node,
      node.cases.reduceRight((miss, each, i) => (each.test ? point(each, bodies[i], miss) : miss), otherwise),
    );
  }

  /** `try`, `catch` and `finally` each branch past their block, so that the block depends on how it was entered. */
  function attempt(node: NodeOf<'TryStatement'>, next: Point, jumps: Jumps): Point {
    const after = node.finalizer ? point(node.finalizer, list(node.finalizer.body, next, jumps), next) : next;
    const handler = node.handler && point(node.handler, list(node.handler.body.body, after, jumps), after);
    const block = list(node.block.body, after, handler ? { ...jumps, throws: handler } : jumps);
    return handler ? point(node, block, handler) : point(node, block);
  }

  function link(node: Node, next: Point, jumps: Jumps, labels: string[]): Point {
    if (isLoop(node)) return loop(node as Node & { body: Node }, next, jumps, labels);
    switch (node.type) {
      case 'BlockStatement':
        return list(node.body, next, jumps);
      case 'LabeledStatement': {
        const breaks = extended(jumps.breaks, [node.label.name], next);
        return link(node.body, next, { ...jumps, breaks }, [...labels, node.label.name]);
      }
      case 'IfStatement':
        return point(
          node,
          link(node.consequent, next, jumps, []),
          node.alternate ? link(node.alternate, next, jumps, []) : next,
        );
      case 'SwitchStatement':
        return cases(node, next, jumps);
      case 'TryStatement':
        return attempt(node, next, jumps);
      case 'BreakStatement':
        return point(node, jumps.breaks.get(node.label?.name ?? '')!);
      case 'ContinueStatement':
        return point(node, jumps.continues.get(node.label?.name ?? '')!);
      case 'ReturnStatement':
        return point(node, exit);
      case 'ThrowStatement':
        return point(node, jumps.throws);
      default:
        return point(node, next);
    }
  }

  const first = list(body, point('end', exit), { breaks: new Map(), continues: new Map(), throws: exit });
  return { entry: point('entry', first, exit), exit, points };
}
