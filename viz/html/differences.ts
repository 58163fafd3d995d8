// The report of a failing run, with where it parts from a good one.
import type { Compared } from '../../slicer/difference/compare.ts';
import { arrange, headingsOfDiff } from '../differences.ts';
import type { Report } from './report.ts';
import { reportOfSlice } from './slice.ts';

const MOST_ROWS = 200;

export function reportOfDiff({ data, slicing, moments, warnings }: Compared): Report {
  const { leading, folded } = arrange(data);
  const shown = leading.slice(0, MOST_ROWS);
  const rows = shown.map((index) => data.differences[index]);
  const differences = { headings: headingsOfDiff(data), rows, folded: folded.map(({ text }) => text) };
  const marks = shown.map((index) => moments[index]);
  return { ...reportOfSlice(slicing!, warnings, marks), differences };
}
