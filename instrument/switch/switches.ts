// The switch mode: the counters of the coverage mode, with each predicate's outcome passed through a probe.
//
//   if (a) …          =>   if (test(a, 1)) …
//   a || b            =>   kept(left(a, 1, '||') || b)
//   !(a || b)         =>   !(tested(left(a, 1, '||') || b))
//   switch (a) {      =>   switch (on(a)) {
//     case b:                case label(subject, b, 1):
//
// A forced outcome changes which way the code goes, and no value: if `a || b` is made to skip `b`, it still gives `a`.
import type { SwitchProbe } from '../../analysis/steering/install.ts';
import { RUNTIME } from '../../trace/format.ts';
import { mayBeQuoted, unwrap, type Node, type NodeOf } from '../ast.ts';
import type { Counting, Probing } from '../coverage/count.ts';
import { standsAsCondition, startsChain } from '../operands.ts';
import { operatorAfter, predicateOf } from '../predicates.ts';

const probe = (name: SwitchProbe): string => `${RUNTIME}.${name}`;

function wrap({ output }: Counting, node: Node, before: string, after: string): void {
  const isList = node.type === 'SequenceExpression';
  output.open(node.start, isList ? `${before}(` : before);
  output.close(node.end, isList ? `)${after}` : after);
}

const resultProbeOf = (node: NodeOf<'LogicalExpression' | 'AssignmentExpression'>): string =>
  probe(standsAsCondition(node) ? 'tested' : 'kept');

/** Text that names the same variable or property again, with no effect. */
function repeated(target: Node, text: string): string | undefined {
  if (target.type === 'Identifier') return target.name;
  if (target.type !== 'MemberExpression') return undefined;
  const [object, key] = [unwrap(target.object), unwrap(target.property)];
  const base = { ThisExpression: 'this', Super: 'super' }[object.type as string];
  const name = base ?? (object.type === 'Identifier' ? object.name : undefined);
  const keyText = text.slice(key.start, key.end);
  if (!target.computed) return name && `${name}.${keyText}`;
  return base === 'super' && /^(Literal|Identifier)$/.test(key.type) ? `super[${keyText}]` : undefined;
}

function logicalAssignment(counting: Counting, node: NodeOf<'AssignmentExpression'>): void {
  const { kind, span, at } = predicateOf(node, counting.text)!;
  const target = unwrap(node.left);
  const { object, property } = target as Partial<NodeOf<'MemberExpression'>>;
  const own = repeated(target, counting.text);
  if (own === undefined && object!.type === 'Super') return;
  const again = own ?? (property!.type === 'PrivateIdentifier' ? `${probe('subject')}.#${property!.name}` : undefined);
  const rest = `,${counting.addPredicate(span)},'${kind}')`;
  wrap(counting, node, `${resultProbeOf(node)}(`, again === undefined ? ')' : '))');
  if (again === undefined) return wrap(counting, object!, `${probe('holder')}(`, rest);
  // `a ||= b` becomes `a ||(a= b)`.
  wrap(counting, node.left, `${probe('left')}(`, rest);
  counting.output.open(at + 2, `(${again}`);
  if (own !== undefined) return;
  // No proxy has a private field, so its object waits where a `switch` keeps its subject. A getter may use that too.
  const [on, subject] = [probe('on'), probe('subject')];
  wrap(counting, target, `((object,value)=>(${on}(object),value))((${on}(`, ')');
  counting.output.close(operatorAfter(counting.text, object!), `),${subject}),${subject}`);
}

function countRounds({ output }: Counting, node: Node): void {
  const hasNoTest = /^For(In|Of)Statement$/.test(node.type) || (node.type === 'ForStatement' && node.test === null);
  if (hasNoTest) output.open((node as NodeOf<'ForStatement'>).body.start, `if(${probe('tick')}());else `);
}

/** V8 quotes some expressions in a TypeError, probes and all, so those get theirs only if the run `steers`. */
export const switches =
  (steers: boolean): Probing =>
  (counting, node) => {
    countRounds(counting, node);
    if (node.type === 'SwitchStatement') wrap(counting, node.discriminant, `${probe('on')}(`, ')');
    const predicate = predicateOf(node, counting.text);
    if (predicate === undefined) return;
    const { kind, test, span } = predicate;
    if (kind === 'case')
      return wrap(counting, test, `${probe('label')}(${probe('subject')},`, `,${counting.addPredicate(span)})`);
    if (kind === 'if' || kind === 'loop' || kind === '?:')
      return wrap(counting, test, `${probe('test')}(`, `,${counting.addPredicate(span)})`);
    if (!steers && mayBeQuoted(node)) return;
    if (node.type === 'AssignmentExpression') return logicalAssignment(counting, node);
    const result = resultProbeOf(node as NodeOf<'LogicalExpression'>);
    // In a chain, the next `left` takes the stand-in.
    if (!startsChain(node)) wrap(counting, node, `${result}(`, ')');
    wrap(counting, test, `${probe('left')}(`, `,${counting.addPredicate(span)},'${kind}')`);
  };
