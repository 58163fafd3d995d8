// The report of a failing run, with where it parts from a good one.
import type { Compared } from '../../slicer/difference/compare.ts';
import { headingsOfDiff } from '../differences.ts';
import type { Report } from './report.ts';
import { reportOfSlice } from './slice.ts';

const MOST_ROWS = 200;

export function reportOfDiff({ data, slicing, moments, warnings }: Compared): Report {
  const differences = { headings: headingsOfDiff(data), rows: data.differences.slice(0, MOST_ROWS) };
  return { ...reportOfSlice(slicing!, warnings, moments.slice(0, MOST_ROWS)), differences };
}
