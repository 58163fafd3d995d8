// What the coverage mode puts around predicates. A probe raises its counter for true, or the next one for false.
//
//   a ? b : c   =>   truthy(a, 1) ? b : c
//   a ?? b      =>   present(a, 1) ?? b
//   (a || b)()  =>   unchanged, as V8 quotes that text if it is no function
//
// Each probe gives back the value that it is given, so the program cannot tell.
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
