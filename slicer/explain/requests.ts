// The HTTP requests that the steps of a slice ran for.
import { groupBy } from '../../support/maps.ts';
import type { StepId } from '../../trace/format.ts';
import type { Request } from '../../trace/notes.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import type { ExplainedLine, SliceRequest } from '../result.ts';

const MOST_LABELS = 3;

export function requestAt(stream: Stream, step: StepId): Request | undefined {
  const span = stream.notesOf('request').find(({ from, to }) => from <= step && step < to);
  return span && { number: span.number, name: span.name };
}

/** In the order that they came. `isKept` picks lines. */
export function requestsIn(
  { sites }: Trace,
  closures: Closure[],
  isKept: (file: string, line: number) => boolean,
): SliceRequest[] {
  const found = new Map<string, Request & { ids: Set<number> }>();
  for (const closure of closures) {
    const { stream } = closure;
    const spans = stream.notesOf('request');
    let at = 0;
    const visit = (step: StepId): void => {
      while (at < spans.length && spans[at].to <= step) at++;
      if (!(spans[at]?.from <= step)) return;
      const { number, name } = spans[at];
      const key = `${number} ${name}`;
      (found.get(key) ?? found.set(key, { number, name, ids: new Set() }).get(key)!).ids.add(stream.siteOf(step));
    };
    if (spans.length > 0) closure.forEachStep(visit);
  }
  const all = [...found.values()].map(({ number, name, ids }) => {
    const places = [...ids].flatMap((id) => {
      const { file, site } = sites[id] ?? {};
      return file && isKept(file.path, site!.lines[0]) ? { file: file.path, line: site!.lines[0] } : [];
    });
    const lines = [...new Map(places.map((place) => [`${place.line}:${place.file}`, place])).values()];
    return { number, name, lines: lines.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line) };
  });
  return all.filter(({ lines }) => lines.length > 0).sort((a, b) => a.number - b.number);
}

/** Puts a step's request before what it did. */
export function withRequest(stream: Stream, step: StepId, detail: string): string {
  const request = requestAt(stream, step);
  return request ? `[#${request.number}] ${detail}` : detail;
}

/** Puts the requests of each line before what it did. */
export function withRequests(requests: SliceRequest[], lines: ExplainedLine[]): ExplainedLine[] {
  const all = requests.flatMap(({ number, lines: own }) =>
    own.map(({ file, line }) => ({ key: `${line}:${file}`, number })),
  );
  const byLine = groupBy(all, ({ key }) => key);
  return lines.map((each) => {
    const numbers = byLine.get(`${each.line}:${each.file}`)?.map(({ number }) => `#${number}`) ?? [];
    const label = numbers.length > MOST_LABELS ? `${numbers.length} requests` : numbers.join(' ');
    return label === '' ? each : { ...each, detail: `[${label}] ${each.detail}` };
  });
}
