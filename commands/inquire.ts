// Answers a live page's questions about a program's text. It runs in a browser too, so it reads no file.
import { prune } from '../slicer/emit/prune.ts';
import { graphsOf } from '../slicer/static/graphs.ts';
import { StaticSlicing } from '../slicer/static/slice.ts';
import { parseFile } from '../slicer/static/unit.ts';
import { refuse } from '../support/problem.ts';
import type { Inquiry, Response } from '../viz/html/course.ts';

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

function isInquiry(given: unknown): given is Inquiry {
  const { kind, name, text, line, span, wanted, ran, sites } = (given ?? {}) as Record<string, unknown>;
  if (typeof name !== 'string' || typeof text !== 'string') return false;
  const isSpan = (each: unknown): boolean =>
    Array.isArray(each) && each.length === 2 && each.every(isCount) && each[0] <= each[1] && each[1] <= text.length;
  if (kind === 'static' || kind === 'graphs') return isCount(line) && line > 0 && (span === undefined || isSpan(span));
  return kind === 'pruned' && [wanted, ran, sites].every((spans) => Array.isArray(spans) && spans.every(isSpan));
}

/** `inquiry` comes from a page, so it may be anything. */
export function inquire(inquiry: Inquiry): Response {
  if (!isInquiry(inquiry)) refuse('refused', 'That is no question about a program', 'Load the page again.');
  const source = parseFile(inquiry.name, inquiry.text);
  switch (inquiry.kind) {
    case 'static': {
      const { line, span, text } = inquiry;
      const slicing = new StaticSlicing(source, { line, expression: span && text.slice(...span) }, span?.[0]);
      return { data: slicing.data, explained: slicing.explain(), extent: slicing.extent };
    }
    case 'graphs':
      return { data: graphsOf(source, inquiry.line) };
    case 'pruned': {
      const { text, lines, holds } = prune(source.syntax, inquiry.wanted, inquiry.ran);
      return { text, lines, held: inquiry.sites.map(holds) };
    }
  }
}
