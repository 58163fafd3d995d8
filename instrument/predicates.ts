// The predicates that can be flipped. In every mode, one is known by its file and the span of what it tests.
import type { PredicateKind, Span } from '../trace/format.ts';
import { isTypeOnly, spanOf, walk, type Node } from './ast.ts';
import type { Parsed } from './parse.ts';

export interface Predicate {
  /** As reports name it: `loop` is the test of a `while` or a `for`. The other kinds left out have no test to flip. */
  kind: Exclude<PredicateKind, 'while' | 'for' | 'for-of' | 'for-in' | '?.' | 'default'> | 'loop';
  span: Span;
  /** The offset that it is reported at: for a logical one that of its operator, else its start. */
  at: number;
  /** Of a `?:`, the offset of its `?`. */
  operator?: number;
  /** Inside an expression: what is evaluated next, if anything, when it is true and when it is false. */
  sides?: [whenTrue: Span | undefined, whenFalse: Span | undefined];
}

const BETWEEN_OPERANDS = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;

/** The offset of the operator after an operand. */
export function operatorAfter(text: string, operand: Node): number {
  BETWEEN_OPERANDS.lastIndex = operand.end;
  return operand.end + BETWEEN_OPERANDS.exec(text)![0].length;
}

/** The predicate of a node, and the child that it tests. */
export function predicateOf(node: Node, text: string): (Predicate & { test: Node }) | undefined {
  const testing = (kind: Predicate['kind'], test: Node | null): ReturnType<typeof predicateOf> =>
    test ? { kind, test, span: spanOf(test), at: test.start } : undefined;
  switch (node.type) {
    case 'IfStatement':
      return testing('if', node.test);
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return testing('loop', node.test);
    case 'ConditionalExpression':
      return {
        ...testing('?:', node.test)!,
        operator: operatorAfter(text, node.test),
        sides: [spanOf(node.consequent), spanOf(node.alternate)],
      };
    case 'SwitchCase':
      return node.test ? { ...testing('case', node.test)!, span: [node.start, node.test.end] } : undefined;
    case 'LogicalExpression':
    case 'AssignmentExpression': {
      const kind = node.operator.slice(0, 2);
      if (kind !== '&&' && kind !== '||' && kind !== '??') return undefined;
      const right = spanOf(node.right);
      const sides: Predicate['sides'] = kind === '&&' ? [right, undefined] : [undefined, right];
      return { ...testing(kind, node.left)!, at: operatorAfter(text, node.left), sides };
    }
    default:
      return undefined;
  }
}

/** In the order of the text, with what is outside first. */
export function predicatesIn({ program, text }: Parsed): Predicate[] {
  const all: Predicate[] = [];
  walk(program, (node) => {
    if (isTypeOnly(node)) return false;
    const { kind, span, at, operator, sides } = predicateOf(node, text) ?? {};
    if (kind !== undefined) all.push({ kind, span: span!, at: at!, operator, sides });
  });
  return all.sort((a, b) => a.at - b.at);
}
