// Comparing spans.
import type { Span } from './format.ts';

export const isSameSpan = (a: Span | undefined, b: Span): boolean => a?.[0] === b[0] && a[1] === b[1];

export const contains = (outer: Span, inner: Span): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];
