// Names the repair actions and patterns of a fix.
import type { Node } from '../../instrument/ast.ts';
import type { Problem } from '../../support/problem.ts';
import { isScript } from '../../support/reader.ts';
import { changesOf } from '../changes.ts';
import type { FixedFile } from '../patch.ts';
import { ACTIONS, PATTERNS, type Repair } from '../result.ts';
import { parsed } from '../sources.ts';
import { actionsOf } from './actions.ts';
import { editsOf } from './edits.ts';
import { fragmentsOf } from './fragments.ts';
import { patternsOf } from './patterns.ts';
import { Forest, type Tree } from './tree.ts';

function programsOf({ file, whole }: FixedFile): Node[] | undefined {
  const programs = whole && [whole.before, whole.after].map((lines) => parsed(file, lines.join('\n'))?.program);
  return programs?.every((program) => program !== undefined) ? programs : undefined;
}

/** Null if the fix is in another language. */
export function classify(fix: FixedFile[], warnings: Problem[]): Repair | null {
  const files = fix.filter(({ file }) => isScript(file));
  if (files.length === 0) return null;
  const forest = new Forest();
  let from: Repair['from'] = 'source';
  const pairs = files.flatMap((each) => {
    const whole = programsOf(each);
    if (whole === undefined) from = 'hunks';
    const all = whole ? [whole] : each.hunks.flatMap((hunk) => fragmentsOf(each.file, hunk));
    if (all.includes(undefined)) {
      const message = `Some of the changes to ${each.file} do not parse, so the kind of the fix leaves them out`;
      const help = 'Give the folder of the buggy sources, or a diff with more context (`-U20`).';
      warnings.push({ code: 'unparsed-change', message, help });
    }
    return all.filter((pair) => pair !== undefined).map(([a, b]): [Tree, Tree] => [forest.add(a), forest.add(b)]);
  });

  const edits = editsOf(pairs);
  const actions = new Set(edits.flatMap(actionsOf));
  const patterns = new Set(patternsOf(edits));
  const [first, ...more] = files.flatMap(({ hunks }) => hunks.flatMap(changesOf));
  if (first && more.length === 0 && first.removed.length <= 1 && first.added.length <= 1) patterns.add('single line');
  if (patterns.size === 0) patterns.add('unclassified');
  return {
    actions: ACTIONS.filter((action) => actions.has(action)),
    patterns: PATTERNS.filter((pattern) => patterns.has(pattern)),
    from,
  };
}
