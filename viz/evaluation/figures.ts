// How the table and the chart write a measure.
import type { Measures } from '../../evaluation/result.ts';

export const NONE = '–';

export function percent(share: number | null): string {
  if (share === null) return NONE;
  return share < 0.0001 ? '<0.01%' : `${(share * 100).toFixed(share < 0.01 ? 2 : 1)}%`;
}

export function einspectText({ einspect, ranked }: Measures): string {
  if (einspect === null) return 'not ranked';
  return `${Number(einspect.toFixed(2))}${ranked ? '' : ' (not ranked)'}`;
}
