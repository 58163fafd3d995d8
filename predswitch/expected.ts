// The value that the user expects at a criterion.
import { keyName, type Node } from '../instrument/ast.ts';
import { parseExpression } from '../instrument/parse.ts';
import { demand } from '../support/problem.ts';
import { EntryKind, ObjectKind } from '../trace/format.ts';
import { lengthIn, type Value, type ValueLog } from '../trace/value-reader.ts';

const NAMED: Record<string, unknown> = { undefined, NaN, Infinity };

/** Reads a literal, and runs nothing. */
export function parseValue(text: string): unknown {
  const help =
    'Write a literal, such as `90`, `true` or `{ ids: [1, 2] }`. A string needs quotes that the shell leaves alone: `\'"pass"\'`.';
  const valueOf = (node: Node | null | undefined): unknown => {
    if (node?.type === 'Literal' && !('regex' in node)) return node.value;
    if (node?.type === 'Identifier' && Object.hasOwn(NAMED, node.name)) return NAMED[node.name];
    if (node?.type === 'UnaryExpression' && node.operator === '-') {
      const number = valueOf(node.argument);
      if (typeof number === 'number' || typeof number === 'bigint') return -number;
    }
    if (node?.type === 'ArrayExpression') return node.elements.map(valueOf);
    demand(node?.type === 'ObjectExpression', `\`${text}\` is no value to expect`, help);
    return Object.fromEntries(
      node.properties.map((each) =>
        each.type === 'Property' && !each.computed ? [keyName(each.key), valueOf(each.value)] : [valueOf(each)],
      ),
    );
  };
  return valueOf(parseExpression(text));
}

/** Of a long string, only the length and the start were kept. */
export function isExpected(log: ValueLog, value: Value | undefined, expected: unknown): boolean {
  if (value?.type === 'primitive') return value.value === expected || Object.is(value.value, expected);
  if (value?.type === 'string')
    return typeof expected === 'string' && expected.length === value.length && expected.startsWith(value.text);
  if (value?.type === 'bigint') return typeof expected === 'bigint' && String(expected) === value.text;
  if (value?.type !== 'object' || typeof expected !== 'object' || expected === null) return false;
  const { kind, entries } = log.stateOf(value);
  if (kind !== (Array.isArray(expected) ? ObjectKind.Array : ObjectKind.Object)) return false;
  if (Array.isArray(expected) && ![Infinity, expected.length].includes(lengthIn(entries))) return false;
  const own = entries.filter((entry) => entry.kind === EntryKind.Property && entry.value.type !== 'absent');
  return (
    own.length === Object.keys(expected).length &&
    own.every(({ key, value: held }) => {
      const name = key.type === 'string' ? key.text : key.type === 'primitive' ? String(key.value) : '';
      return Object.hasOwn(expected, name) && isExpected(log, held, (expected as Record<string, unknown>)[name]);
    })
  );
}
