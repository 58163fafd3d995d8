// The object of a `with` may claim every name, as those of template engines do, and so that of the runtime too. The body
// therefore gets a nearer scope with that one name, which it finds without looking up any.
//
//   with (a) body   =>   with (lend(a, GLOBAL)) with (GLOBAL.lent) body
import { insertions } from '../../trace/counters.ts';
import type { Probing } from './count.ts';

export const withScopes: Probing = ({ output }, node) => {
  if (node.type !== 'WithStatement') return;
  const object = node.object.type === 'SequenceExpression' ? node.object.expressions.at(-1)! : node.object;
  output.open(object.start, insertions.beforeScope());
  output.close(object.end, insertions.afterScope());
  output.open(node.body.start, insertions.beforeScoped());
};
