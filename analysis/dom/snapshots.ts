// A snapshot prints each tag, attribute and text of an element on a line of its own. So the lines that differ from the
// stored ones say which parts are wrong.
import type { Origin } from '../../trace/format.ts';
import type { Blame } from '../../trace/test-notes.ts';
import type { Operand } from '../calls/operand.ts';
import { append, indexOf, peekOwn, SafeMap, sliceText, split } from '../intrinsics.ts';
import { derive } from '../record/steps.ts';
import { logValue } from '../record/values.ts';
import { NodeType } from './libraries.ts';
import { collapsed } from './likeness.ts';
import { attributeKey, nodeOf, type DomNode } from './nodes.ts';
import { asContext, read, type Reading } from './reading.ts';

/** The lines of `text` that `other` does not have, or has less often. */
function linesOnlyIn(text: string, other: string): string[] {
  const left = new SafeMap<string, number>();
  const others = split(other, '\n');
  for (let i = 0; i < others.length; i++) left.set(collapsed(others[i]), (left.get(collapsed(others[i])) ?? 0) + 1);
  const lines = split(text, '\n');
  const only: string[] = [];
  for (let i = 0; i < lines.length; i++) {
    const line = collapsed(lines[i]);
    const count = left.get(line) ?? 0;
    if (count > 0) left.set(line, count - 1);
    else if (line !== '') append(only, line);
  }
  return only;
}

/** Adds the part of a node that prints as this line, and tells whether there is one. */
function addPrinted(reading: Reading, node: DomNode, line: string): boolean {
  if (node.type === NodeType.Text && collapsed(node.data) === line) {
    reading.ownText(node.parent ?? node);
    return true;
  }
  const name = sliceText(line, 0, indexOf(line, '="'));
  const value = node.attributeValue(name);
  if (value === undefined || line !== collapsed(`${name}="${value}"`)) return false;
  reading.attribute(node, attributeKey(name));
  return true;
}

/** 0 unless each line is a text or an attribute that is there. */
function originOfLines(root: DomNode, lines: string[]): Origin {
  const nodes = root.subtree();
  const reading = read();
  for (let i = 0; i < lines.length; i++) {
    let isFound = false;
    for (let j = 0; j < nodes.length; j++) isFound = addPrinted(reading, nodes[j], lines[i]) || isFound;
    if (!isFound) return 0;
  }
  return reading.outcome;
}

/** Nothing unless the snapshot of a node has failed, and differs only in what its texts and attributes say. */
export function blameSnapshot(
  { step, compares }: Blame,
  subject: Operand | undefined,
  error: unknown,
): Blame | undefined {
  const root = compares ? nodeOf(subject?.value) : undefined;
  // Jest keeps the two texts one level further down than Vitest does.
  const result = peekOwn(error, 'matcherResult') ?? error;
  const printed = peekOwn(result, 'actual');
  const stored = peekOwn(result, 'expected');
  if (root === undefined || typeof printed !== 'string' || typeof stored !== 'string' || indexOf(printed, '\n') < 0)
    return undefined;
  const wrong = linesOnlyIn(printed, stored);
  const wanted = linesOnlyIn(stored, printed);
  const differing = wrong.length === wanted.length ? originOfLines(root, wrong) : 0;
  if (differing === 0) return undefined;
  const actual = derive(step, differing, asContext(subject!.origin));
  const expected = derive(step, 0);
  logValue(actual, wrong[0], true);
  logValue(expected, wanted[0], true);
  return { step, actual, expected, compares: true, subject: 'a line of the snapshot' };
}
