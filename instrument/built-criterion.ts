// Finds a criterion of a source in the file that was built from it.
import { WhysliceError } from '../support/problem.ts';
import type { Originals, Text } from '../trace/source-maps/originals.ts';
import { spanOf, type Node } from './ast.ts';
import { resolveCriterion, scan, type Target } from './criterion.ts';
import { parse, type Parsed } from './parse.ts';
import { Scopes } from './scopes.ts';

/** A compiler may make a member of a variable, as in `exports.total`. */
const kindOf = ({ type }: Node): string => (type === 'MemberExpression' ? 'Identifier' : type);

function counterpartOf(target: Target, source: Text, built: Parsed, originals: Originals): Target | undefined {
  const { start, end } = target.node;
  const [first, last] = [start, end].map((offset) => source.lines.lineOf(offset));
  const found = originals.linesBuiltFrom(source, first, last).map((line) => scan(built, line));
  const part = ({ write: 'writes', value: 'values', before: 'statements' } as const)[target.kind];
  const scored = [...new Set(found.flatMap((each) => each[part]))].flatMap((node) => {
    const { file, span } = originals.spanOf(spanOf(node)) ?? {};
    if (file !== source || span === undefined || span[0] >= end || span[1] <= start) return [];
    // A map says exactly where a token starts, but only roughly where it ends.
    return {
      node,
      away: [Math.abs(span[0] - start), Number(kindOf(node) !== kindOf(target.node)), Math.abs(span[1] - end)],
    };
  });
  const [best] = scored.sort(({ away: a }, { away: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
  return best && { ...target, node: best.node };
}

/** Empty if nothing of it is in the built file. */
export function targetsInBuilt(
  built: Parsed,
  originals: Originals,
  source: Text,
  line: number,
  expression?: string,
): Target[] {
  try {
    const parsed = parse(source.path, source.text);
    const targets = resolveCriterion(parsed, () => new Scopes(parsed), line, expression);
    return targets.flatMap((target) => counterpartOf(target, source, built, originals) ?? []);
  } catch (error) {
    // The source has been checked as it is now, so it has changed since the build.
    if (error instanceof WhysliceError) return [];
    throw error;
  }
}
