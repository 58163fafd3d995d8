// Moves the sites of built files to their sources.
import type { Site, Span } from '../format.ts';
import type { Recording } from '../recording.ts';
import { SourceFile } from '../trace.ts';
import { Originals, type Text } from './originals.ts';

function moved(site: Site, originals: Originals): { site: Site; file: Text } | undefined {
  const { file, span } = originals.spanOf(site.span) ?? {};
  if (file === undefined || span === undefined) return undefined;
  const spanOf = (built: Span): Span => {
    const found = originals.spanOf(built);
    return found?.file === file ? found.span : span;
  };
  // One built line may hold many of the source, so a site's own position comes first.
  const reported = file.lines.lineOf(site.kind === 'call' && site.target ? spanOf(site.target)[1] - 1 : span[0]);
  const others = site.lines.slice(1).flatMap((line) => {
    const found = originals.lineOf(line);
    return found?.file === file ? found.line : [];
  });
  return {
    file,
    site: {
      ...site,
      span,
      lines: [...new Set([reported, ...others])],
      statement: spanOf(site.statement),
      inputs: site.inputs.map((spans) => spans.map(spanOf)),
      target: site.target && spanOf(site.target),
      operand: site.operand && spanOf(site.operand),
    },
  };
}

/** What the compiler made up stays in the built file, and puts no line in a slice. */
export function onSources(recording: Recording, files = recording.trace.files, guesses = false): Recording {
  const trace = recording.trace.copy();
  for (const built of files) {
    const originals = Originals.of(recording.cwd, built.source, guesses);
    if (originals === undefined) continue;
    const moves = built.source.sites.map((site) => moved(site, originals));
    const sites = moves.map((move, i) => move?.site ?? { ...built.source.sites[i], isMadeUp: true });
    const sources = new Map<Text, SourceFile>();
    moves.forEach((move, i) => {
      if (move !== undefined && !sources.has(move.file))
        sources.set(move.file, new SourceFile({ ...built.source, path: move.file.path, text: move.file.text, sites }));
      const id = built.source.firstSite + i;
      trace.sites[id] = { id, site: sites[i], file: move ? sources.get(move.file)! : built, asRun: trace.sites[id] };
    });
    trace.files.splice(trace.files.indexOf(built), 1, ...sources.values());
  }
  return recording.with({}, trace);
}
