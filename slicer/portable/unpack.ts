// From a packed run to one that can be sliced. It runs in a browser.
import type { Facts, Writes } from '../../trace/facts.ts';
import { adoptLinks } from '../../trace/links.ts';
import { Recording } from '../../trace/recording.ts';
import { Trace, type SourceFile } from '../../trace/trace.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { PackedRun } from './format.ts';

export interface Unpacked {
  recording: Recording;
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

export function unpack(packed: PackedRun): Unpacked {
  const { files, siteLists, streams, links, ending, findings, facts, scopes, untaken } = packed;
  const trace = new Trace(
    files.map(({ path, text, firstSite, guards, sites }) => ({
      path,
      text,
      firstSite,
      guards,
      sites: siteLists[sites],
    })),
    streams.map(({ steps, values, text, notes }) => ({
      steps: bytesOf(steps),
      values: bytesOf(values),
      text: bytesOf(text),
      notes: new TextEncoder().encode(notes.map((note) => `${JSON.stringify(note)}\n`).join('')),
    })),
    ending,
  );
  adoptLinks(
    trace,
    links.map((link) => ({ ...link, from: trace.streams[link.from], to: trace.streams[link.to] })),
  );
  const owned = new Set(files.flatMap(({ own = [] }) => own));
  for (const [i, { own, firstSite, sites }] of files.entries()) {
    if (own === undefined) continue;
    for (const id of own) trace.sites[id]!.file = trace.files[i];
    // Those of sources that were left out have no text here.
    siteLists[sites].forEach((site, index) => owned.has(firstSite + index) || (site.isMadeUp = true));
  }
  const writes = new Map<string, Writes>(Object.entries(untaken).map(([key, entries]) => [key, new Map(entries)]));
  const carried: Facts = {
    spotsAt: () => [],
    scopes: () => scopes,
    of: (site) => facts[site],
    untaken: (predicate, next) => writes.get(`${predicate} ${next}`)!,
  };
  const recording = new Recording(trace, { cwd: '', facts: () => carried });
  return {
    recording,
    files: trace.files.filter((_, i) => !files[i].isHidden),
    findings: findings.map((finding) => ({
      ...finding,
      file: trace.files[finding.file],
      stream: trace.streams[finding.stream],
      // JSON has put null in the gaps.
      values: finding.values.map((value) => value ?? undefined),
    })),
  };
}
