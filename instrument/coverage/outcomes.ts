// What the coverage mode puts around predicates. Each probe gives back the value that it is given.
import { insertions } from '../../trace/counters.ts';
import { mayBeQuoted, spanOf, type Node } from '../ast.ts';
import { predicateOf } from '../predicates.ts';
import type { Probing } from './count.ts';

const lastOf = (test: Node): Node => (test.type === 'SequenceExpression' ? lastOf(test.expressions.at(-1)!) : test);

export const outcomes: Probing = ({ text, output, addPredicate }, node) => {
  const predicate = node.type === 'AssignmentExpression' ? undefined : predicateOf(node, text);
  if (predicate === undefined || predicate.kind === 'case') return;
  if (node.type === 'LogicalExpression' && mayBeQuoted(node)) return;
  const test = lastOf(predicate.test);
  output.open(test.start, insertions.beforePredicate(predicate.kind === '??'));
  output.close(test.end, insertions.afterPredicate(addPredicate(spanOf(test))));
};
