// Packs a run for a page: a bounded part of its steps, and all that slices of those need.
import { groupBy } from '../../support/maps.ts';
import { decides } from '../../trace/facts.ts';
import { FIRST_SITE } from '../../trace/format.ts';
import { linksOf } from '../../trace/links.ts';
import type { Note } from '../../trace/notes.ts';
import type { Recording } from '../../trace/recording.ts';
import { movedNote } from '../../trace/renumber.ts';
import type { Located, Moment, Stream } from '../../trace/trace.ts';
import { closuresOf } from '../closure/sweep.ts';
import type { Finding } from '../criteria/criterion.ts';
import { scopeFactsOf } from '../scope-facts.ts';
import { valuesOf } from './excerpt-values.ts';
import { countSteps, excerptOf, type Excerpt } from './excerpt.ts';
import type { PackedRun } from './format.ts';

/** A page answers a click on so many within about a tenth of a second. */
export const MOST_STEPS = 250_000;
const MOST_STREAMS = 50;

const base64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** The others are of no use to a page, and some hold paths of the user's machine. */
function notesOf(stream: Stream, { has, moved }: Excerpt, order: number): Note[] {
  const kept = stream.notes.flatMap((note): Note | Note[] => {
    if (note.type === 'forced') return has(note.step ?? 0) ? movedNote(note, moved) : [];
    if (note.type !== 'request' && note.type !== 'values-end') return [];
    const [from, to] = note.type === 'request' ? [note.from, note.to] : [0, stream.endOf(note.step)];
    const steps: number[] = [];
    stream.forEachStep((step) => has(step) && steps.push(moved(step)), from, to);
    if (note.type === 'values-end') return { ...note, step: steps.at(-1) ?? 0 };
    return steps.length > 0 ? { ...note, from: steps[0], to: steps.at(-1)! + 1 } : [];
  });
  return [{ type: 'start', pid: 0, thread: 0, time: order }, ...kept];
}

/** Short streams are kept whole, and the long ones share the rest. */
function sharesOf(counts: number[], most: number): number[] {
  let left = most;
  const shares: number[] = [];
  for (const [place, i] of [...counts.keys()].sort((a, b) => counts[a] - counts[b]).entries())
    left -= shares[i] = Math.min(counts[i], Math.floor(left / (counts.length - place)));
  return shares;
}

function factsFor(
  { trace, facts }: Recording,
  excerpts: Map<Stream, Excerpt>,
): Pick<PackedRun, 'facts' | 'scopes' | 'untaken'> {
  const packed: Pick<PackedRun, 'facts' | 'untaken'> = { facts: {}, untaken: {} };
  for (const [stream, { has }] of excerpts) {
    let pending = 0;
    const settle = (next: number): unknown =>
      (packed.untaken[`${pending} ${next}`] ??= [...facts.untaken(pending, next)]);
    stream.forEachStep((step, id) => {
      if (id < FIRST_SITE || !has(step)) return;
      if (pending !== 0) settle(id);
      pending = decides(trace.sites[id]!) ? id : 0;
      packed.facts[id] ??= facts.of(id);
    });
    if (pending !== 0) settle(0);
  }
  const ids = Object.keys(packed.facts).map(Number);
  const scopes = scopeFactsOf(trace, ids);
  return { ...packed, scopes: { ...scopes, sites: Object.fromEntries(ids.map((id) => [id, scopes.sites[id]])) } };
}

/** A link that is left out makes a slice stop there, and say so. */
function linksFor({ trace }: Recording, excerpts: Map<Stream, Excerpt>): PackedRun['links'] {
  const streams = [...excerpts.keys()];
  return linksOf(trace).all.flatMap(({ from, to, origins, steps, time, settles }) => {
    const [sender, receiver] = [excerpts.get(from), excerpts.get(to)];
    if (sender === undefined || !receiver?.has(steps[0])) return [];
    const kept = [...steps.keys()].filter((i) => receiver.has(steps[i]));
    return {
      from: streams.indexOf(from),
      to: streams.indexOf(to),
      origins: kept.map((i) => sender.moved(origins[i])),
      steps: kept.map((i) => receiver.moved(steps[i])),
      time,
      settles: settles && sender.moved(settles),
    };
  });
}

export function pack(
  recording: Recording,
  given: Finding[],
  marks: (Moment | undefined)[] = [],
  most = MOST_STEPS,
): PackedRun {
  const { trace } = recording;
  const asked = new Set([...marks, ...given].flatMap((each) => each?.stream ?? []));
  const chosen = new Set(
    [...new Set([...linksOf(trace).around([...asked], 'backward'), ...recording.streams])].slice(0, MOST_STREAMS),
  );
  const streams = recording.streams.filter((stream) => chosen.has(stream));
  const findings = given.filter(({ stream }) => chosen.has(stream));
  const counts = new Map(recording.streams.map((stream) => [stream, countSteps(stream)]));
  const shares = sharesOf(
    streams.map((stream) => counts.get(stream)!),
    most,
  );
  const isLinked = linksOf(trace).all.some(({ from, to }) => from !== to);
  const closures = isLinked ? closuresOf(recording, 'full', findings) : [];
  while (closures.some((closure) => closure.advance()));

  const parts = streams.map((stream, i) => {
    const own = findings.filter((finding) => finding.stream === stream);
    const anchors = [
      ...own.flatMap(({ steps }) => steps),
      ...marks.flatMap((mark) => (mark?.stream === stream ? mark.step : [])),
    ];
    const sent = closures.flatMap((closure) => (closure.stream === stream ? [...closure.sent] : []));
    const excerpt = excerptOf(trace, stream, {
      roots: [...own.flatMap(({ roots }) => roots), ...sent],
      anchors,
      most: shares[i],
    });
    const shown = own
      .flatMap((each) => [...each.values, each.kind === 'comparison' ? each.expected : undefined])
      .filter((value) => value !== undefined);
    return { stream, excerpt, values: valuesOf(stream.values, excerpt, shown, most / streams.length) };
  });
  const partOf = (stream: Stream): (typeof parts)[number] => parts[streams.indexOf(stream)];
  const excerpts = new Map(parts.map(({ stream, excerpt }) => [stream, excerpt]));
  const facts = factsFor(recording, excerpts);

  const located = trace.sites.filter((each): each is Located => each !== undefined);
  const byFile = groupBy(located, ({ file }) => file);
  const files = [...byFile.keys()].filter(
    (file) => byFile.get(file)!.some(({ id }) => id in facts.facts) || findings.some((each) => each.file === file),
  );
  // A guard, or a function around a site, may be reported on another source of the same built file.
  const siteLists = [...new Set(files.map(({ source }) => source.sites))];
  return {
    files: files.map((file) => ({
      ...file.source,
      sites: siteLists.indexOf(file.source.sites),
      own: byFile.get(file)![0].asRun && byFile.get(file)!.map(({ id }) => id),
      isHidden: trace.files.includes(file) ? undefined : true,
    })),
    siteLists,
    streams: parts.map(({ stream, excerpt, values }, i) => ({
      steps: base64(excerpt.words),
      values: base64(values.words),
      text: base64(values.text),
      notes: notesOf(stream, excerpt, i),
    })),
    links: linksFor(recording, excerpts),
    ending: trace.ending,
    findings: findings.map((finding) => {
      const { excerpt, values } = partOf(finding.stream);
      return {
        ...finding,
        file: files.indexOf(finding.file),
        stream: streams.indexOf(finding.stream),
        warnings: [],
        steps: finding.steps.map(excerpt.moved),
        roots: finding.roots.map(excerpt.moved),
        possible: finding.possible?.map(excerpt.moved),
        values: finding.values.map((value) => value && values.moved(value)),
        ...(finding.kind === 'comparison' && { expected: finding.expected && values.moved(finding.expected) }),
      };
    }),
    ran: located.flatMap(({ id }) => (recording.countOf(id) > 0 ? id : [])),
    steps: {
      all: [...counts.values()].reduce((sum, count) => sum + count, 0),
      kept: parts.reduce((sum, { excerpt }) => sum + excerpt.count, 0),
    },
    ...facts,
    marks: marks.map((mark) =>
      mark ? { stream: streams.indexOf(mark.stream), step: partOf(mark.stream).excerpt.moved(mark.step) } : null,
    ),
  };
}
