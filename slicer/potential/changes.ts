// What changes a variable or an object, by its syntax. Potential dependences and static slices both go by this.
import { targetsOf, unwrap, type Node } from '../../instrument/ast.ts';

/** The methods of built-ins that change their receiver, and those of them that only add to it. */
export const MUTATOR = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|add|delete|clear|set([A-Z]\w*)?)$/;
export const ADDER = /^(push|unshift|add|set)$/;

/** The variables and properties that an expression itself assigns to, or deletes. */
export function assignedBy(node: Node): Node[] {
  if (node.type === 'AssignmentExpression') return targetsOf(node.left);
  const isChange = node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete');
  return isChange ? [unwrap(node.argument)] : [];
}
