// From a packed run to one that can be sliced. It runs in a browser.
import { Trace, type SourceFile } from '../../analysis/trace/trace.ts';
import { Census } from '../census.ts';
import type { Finding } from '../criterion.ts';
import type { Writes } from '../potential/facts.ts';
import { Potential } from '../potential/potential.ts';
import type { PackedRun } from './format.ts';

export interface Unpacked {
  census: Census;
  /** Without built ones. */
  files: SourceFile[];
  findings: Finding[];
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function unpack({ files, siteLists, streams, ending, findings, facts, untaken }: PackedRun): Unpacked {
  const trace = new Trace(
    files.map(({ path, text, firstSite, guards, sites }) => ({
      path,
      text,
      firstSite,
      guards,
      sites: siteLists[sites],
    })),
    streams.map(({ steps, values, text, notes }) => ({
      ...{ steps: bytesOf(steps), values: bytesOf(values), text: bytesOf(text) },
      notes: new TextEncoder().encode(notes.map((note) => `${JSON.stringify(note)}\n`).join('')),
    })),
    ending,
  );
  const owned = new Set(files.flatMap(({ own = [] }) => own));
  for (const [i, { own, firstSite, sites }] of files.entries()) {
    if (own === undefined) continue;
    for (const id of own) trace.sites[id]!.file = trace.files[i];
    // Those of sources that were left out have no text here.
    siteLists[sites].forEach((site, index) => owned.has(firstSite + index) || (site.isMadeUp = true));
  }
  const census = new Census(trace);
  const writes = new Map<string, Writes>(Object.entries(untaken).map(([key, entries]) => [key, new Map(entries)]));
  census.potential = new Potential(trace, {
    of: (site) => facts[site],
    untaken: (predicate, next) => writes.get(`${predicate} ${next}`)!,
  });
  return {
    census,
    files: trace.files.filter((_, i) => !files[i].isHidden),
    findings: findings.map((finding) => ({
      ...{ ...finding, file: trace.files[finding.file], stream: trace.streams[finding.stream] },
      // JSON has put null in the gaps.
      values: finding.values.map((value) => value ?? undefined),
    })),
  };
}
