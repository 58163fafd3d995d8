// The facts of a recording, from the parser. A page has them as data instead.
import { spanOf, unwrap } from '../instrument/ast.ts';
import { resolveCriterion, type Target } from '../instrument/criterion.ts';
import { parse, type Parsed } from '../instrument/parse.ts';
import { Scopes } from '../instrument/scopes.ts';
import { getOrInsert } from '../support/maps.ts';
import type { Facts, Spot } from '../trace/facts.ts';
import type { ScopeFacts } from '../trace/frames/scopes.ts';
import type { SourceFile, Trace } from '../trace/trace.ts';
import { ParsedFacts } from './potential/parsed-facts.ts';
import { scopeFactsOf } from './scope-facts.ts';
import { SyntaxTrees } from './syntax-trees.ts';

export function spotOf({ kind, node }: Target): Spot {
  const inner = unwrap(node);
  // An identifier's own span takes in its type annotation.
  return { kind, span: inner.type === 'Identifier' ? [inner.start, inner.start + inner.name.length] : spanOf(inner) };
}

export function factsOf(trace: Trace, trees = new SyntaxTrees()): Facts {
  const parsedFiles = new Map<SourceFile, Parsed>();
  let effects: ParsedFacts | undefined;
  let scopes: ScopeFacts | undefined;
  return {
    spotsAt(file, line, expression) {
      const parsed = getOrInsert(parsedFiles, file, () => parse(file.path, file.source.text));
      const targets = resolveCriterion(parsed, () => new Scopes(parsed), line, expression);
      return targets.some((target) => target.kind === 'before' && target.path) ? [] : targets.map(spotOf);
    },
    scopes: () => (scopes ??= scopeFactsOf(trace, trace.sites.keys(), trees)),
    of: (site) => (effects ??= new ParsedFacts(trace, trees)).of(site),
    untaken: (predicate, next) => (effects ??= new ParsedFacts(trace, trees)).untaken(predicate, next),
  };
}
