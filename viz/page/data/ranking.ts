// What the views of a ranking share.
import { LineIndex } from '../../../support/line-index.ts';
import type { ShownRanking } from '../../html/report.ts';
import { Text } from './text.ts';

const indexes = new Map<string, LineIndex>();

export function textIn({ texts }: ShownRanking, path: string): Text {
  const text = Object.hasOwn(texts, path) ? texts[path] : '';
  const lines = indexes.get(text) ?? indexes.set(text, new LineIndex(text)).get(text)!;
  return Text.of({ path, lines });
}

/** From 0 for the least of some scores to 1 for the greatest. With `isChance`, each doubling counts the same. */
export function heatOf(scores: number[], isChance = false): (score: number) => number {
  const scale = (score: number): number => (isChance ? Math.log(Math.max(score, 1e-4)) : score);
  const finite = scores.map(scale).filter(Number.isFinite);
  const [least, most] = [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  return (score) => (most > least ? Math.min(Math.max((scale(score) - least) / (most - least), 0), 1) : 1);
}

/** From 1. Ties share the first of their places. `scores` are sorted, greatest first. */
export const rankIn = (scores: number[], score: number): number => scores.indexOf(score) + 1;

export const rounded = (score: number): string => String(Number(score.toPrecision(3)));
