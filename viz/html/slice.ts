// The report of a slice.
import type { PackedRun } from '../../slicer/portable/format.ts';
import { pack } from '../../slicer/portable/pack.ts';
import type { Slicing } from '../../slicer/slicing.ts';
import { hasStory, storyOf, type Story } from '../../slicer/story/story.ts';
import type { AnyProblem } from '../../support/problem.ts';
import type { Moment } from '../../trace/trace.ts';
import { missingSentence } from '../caveats.ts';
import { openingOf, remarksOf } from '../story.ts';
import type { Report, ShownStory } from './report.ts';

/** The marks of the entries are the last of the packed run's, and the one before them is in the criterion's stream. */
function shownStory({ findings, kind, data }: Slicing, { told, entries }: Story, packed: PackedRun): ShownStory {
  const firstMark = packed.marks.length - entries.length;
  const { test, line, expression, occurrence } = findings[told];
  const { stream } = packed.marks[firstMark - 1]!;
  return {
    opening: openingOf(data.criteria[told]),
    entries: entries.map((entry, i) => ({ ...entry, remarks: remarksOf(entry, entries[i - 1]), mark: firstMark + i })),
    // Of a run with many processes, the findings of some are left out.
    told: packed.findings.findIndex(
      (each) =>
        each.stream === stream &&
        each.test === test &&
        each.line === line &&
        each.expression === expression &&
        each.occurrence === occurrence,
    ),
    kind,
    lines: data.lines.length,
    missing: missingSentence(data),
  };
}

/** The story is that of `forStory`, whose findings must be among the slice's own. */
export function reportOfSlice(
  slicing: Slicing,
  warnings: AnyProblem[],
  marks: (Moment | undefined)[] = [],
  forStory = slicing,
): Report {
  const { recording, findings, kind, data } = slicing;
  const told = hasStory(forStory) ? storyOf(forStory) : undefined;
  // An error that depends on no step leaves the page nothing to go to.
  const story = told?.moments.every(({ step }) => step !== 0) ? told : undefined;
  const home = story && forStory.findings[story.told];
  const own = story && home ? [{ stream: home.stream, step: home.steps[0] ?? 0 }, ...story.moments] : [];
  const packed = pack(recording, findings, [...marks, ...own]);
  const [first] = findings;
  return {
    title: first ? `${first.file.path}:${first.line}` : (packed.files.at(0)?.path ?? 'Nothing ran'),
    runs: [{ packed, forces: [] }],
    kind,
    combine: data.combine ?? 'union',
    whole: packed.steps.kept < packed.steps.all ? data.lines : undefined,
    isOfSomeTests: recording.details.only !== undefined,
    story: story?.entries.length ? shownStory(forStory, story, packed) : undefined,
    warnings,
  };
}
