// Users name a predicate by its place in a component, and runs by its place in what the framework made of that.
import { fileOnDisk, isComponent } from '../support/file-kinds.ts';
import { groupBy } from '../support/maps.ts';
import type { Span } from '../trace/format.ts';
import { Originals } from '../trace/source-maps/originals.ts';
import { isSameSpan } from '../trace/spans.ts';
import { parse } from './parse.ts';
import { predicatesIn } from './predicates.ts';

interface File {
  path: string;
  text: string;
}

interface Place {
  file: string;
  span: Span;
}

/** A map says exactly only where code starts. Predicates of one kind that start together are paired in their order. */
export function pairPredicates(cwd: string, compiled: File): { written: Span; asRun: Span }[] {
  const originals = Originals.of(cwd, compiled);
  const [source] = originals?.sources ?? [];
  if (source === undefined) return [];
  const written = groupBy(predicatesIn(parse(source.path, source.text)), ({ kind, span }) => `${kind} ${span[0]}`);
  return predicatesIn(parse(compiled.path, compiled.text)).flatMap(({ kind, span }) => {
    const partner = written.get(`${kind} ${originals!.spanOf(span)?.span[0]}`)?.shift();
    return partner ? { written: partner.span, asRun: span } : [];
  });
}

/** Where a predicate of a component is among the files of a run. Nothing for a predicate of any other file. */
export function predicateAsRun(cwd: string, loaded: File[], { file, span }: Place): Place | undefined {
  if (!isComponent(file)) return undefined;
  for (const compiled of loaded.filter(({ path }) => path !== file && fileOnDisk(path) === file)) {
    const pair = pairPredicates(cwd, compiled).find(({ written }) => isSameSpan(written, span));
    if (pair !== undefined) return { file: compiled.path, span: pair.asRun };
  }
  return undefined;
}
