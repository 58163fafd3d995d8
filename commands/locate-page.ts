// The report of a ranking, with the slices of the failing tests.
import type { Localisation } from '../ranking/answer.ts';
import type { Evidence } from '../ranking/evidence.ts';
import type { LocalisationOptions } from '../ranking/options.ts';
import { formulaOf } from '../ranking/techniques.ts';
import { findFailure } from '../slicer/criteria/failures.ts';
import { Slicing } from '../slicer/slicing.ts';
import { plural } from '../support/wording.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { shownRanking } from '../viz/html/locate.ts';
import type { Report } from '../viz/html/report.ts';
import { reportOfSlice } from '../viz/html/slice.ts';

async function slicingOf({ failing }: Evidence, options: LocalisationOptions): Promise<Slicing | undefined> {
  const slices = failing.flatMap(({ slice }) => slice ?? []);
  if (slices.length === 0) return undefined;
  const recording = await followMaps(
    slices[0].recording.with({ tests: slices.map(({ test }) => test), only: 'failing' }),
    [],
  );
  const findings = slices.flatMap(({ test }) => findFailure(recording, test) ?? []);
  return new Slicing(recording, findings, options.kind ?? 'full');
}

export async function reportOfRanking(
  { data, evidence, warnings }: Localisation,
  options: LocalisationOptions,
): Promise<Report> {
  const { formula = 'ochiai' } = options;
  const slicing = await slicingOf(evidence, options);
  // As for `slice`, the story of a failing test must be able to tell of a write that was skipped.
  const told = slicing && new Slicing(slicing.recording, slicing.findings, options.kind ?? 'relevant');
  return {
    ...(slicing ? reportOfSlice(slicing, warnings, [], told) : { runs: [], kind: 'full', combine: 'union', warnings }),
    title: plural(data.tests.failed, 'failing test'),
    ranking: shownRanking(
      data,
      evidence,
      formulaOf(formula),
      typeof formula === 'string' ? formula : 'formula(ef, ep, nf, np)',
    ),
  };
}
