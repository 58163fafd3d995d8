// Marks a student's guess at a slice, and says why each miss is one.
import type { SliceLine } from '../../../slicer/result.ts';
import type { Slicing } from '../../../slicer/slicing.ts';
import type { SourceFile } from '../../../trace/trace.ts';
import { placeOf, type PageQuestion } from './question.ts';

export interface Mark {
  file: SourceFile;
  line: number;
  verdict: 'right' | 'missed' | 'extra';
  why: string;
}

export function countsOf(marks: Mark[]): Record<Mark['verdict'], number> {
  const counts = { right: 0, missed: 0, extra: 0 };
  for (const { verdict } of marks) counts[verdict]++;
  return counts;
}

const holds = ({ data }: Slicing, path: string, line: number): boolean =>
  data.lines.some((each) => each.file === path && each.line === line);

/** A line of the slice that writes the same variable later. */
function overwriterOf({ run }: PageQuestion, slicing: Slicing, file: SourceFile, line: number): string | undefined {
  const variableOf = (id: number): number | undefined => run.recording.facts.scopes().sites[id]?.writes;
  const writes = run.sitesOf(file).filter(({ id }) => variableOf(id) !== undefined && run.recording.countOf(id) > 0);
  for (const own of writes.filter(({ site }) => site.lines[0] === line)) {
    const other = writes.find(
      ({ id, site }) =>
        variableOf(id) === variableOf(own.id) &&
        holds(slicing, file.path, site.lines[0]) &&
        run.recording.lastOf(id)!.step > run.recording.lastOf(own.id)!.step,
    );
    if (other)
      return `Line ${other.site.lines[0]} gave \`${file.quote(other.site.target ?? other.site.span)}\` another value afterwards, and that is the one which counts.`;
  }
  return undefined;
}

function whyNotIn(question: PageQuestion, slicing: Slicing, file: SourceFile, line: number): string {
  const { run } = question;
  const { kind, findings, data } = slicing;
  if (!run.linesOf(file).get(line)) return 'It never ran, and a dynamic slice holds only what ran.';
  // The reasons below are read from the steps, which may be missing.
  if (run.isCut) return 'It ran, but no dependence links it to the value.';
  const wider = (other: 'full' | 'relevant'): boolean =>
    holds(question.slicing(other, data.combine ?? 'union'), file.path, line);
  if (data.combine === 'intersection' && holds(question.slicing(kind, 'union'), file.path, line))
    return 'It is in some of the slices, but not in all.';
  if (kind === 'data' && wider('full'))
    return 'It only helps to decide which code runs, and a data slice leaves that out.';
  if (kind !== 'relevant' && wider('relevant'))
    return 'It only helps to keep code from running. That puts it in the relevant slice, but not in this one.';
  if (findings.some(({ direction = 'backward' }) => direction !== 'backward'))
    return 'It ran, but no dependence links it to the value.';
  const ids = new Set(run.sitesOf(file).flatMap(({ id, site }) => (site.lines.includes(line) ? id : [])));
  let hasRunBefore = false;
  for (const { stream, steps } of findings)
    stream.forEachStep((_, id) => void (hasRunBefore ||= ids.has(id)), 0, steps.at(-1));
  if (!hasRunBefore) return 'It ran only after the value was known.';
  return (
    overwriterOf(question, slicing, file, line) ?? 'It ran, but nothing in the slice uses what it wrote or decided.'
  );
}

/** The lines of the criteria are given, and so are not marked. `whole` is the true slice, if the run is cut. */
export function markGuess(
  question: PageQuestion,
  slicing: Slicing,
  guess: Set<string>,
  whole: SliceLine[] = [],
): Mark[] {
  const { run } = question;
  const narration = slicing.narrate();
  const held = new Map(slicing.explain().map((each) => [placeOf(each), each]));
  const isInWhole = new Set(whole.map(placeOf));
  return run.files.flatMap((file) =>
    [...run.linesOf(file).keys()]
      .sort((a, b) => a - b)
      .flatMap((line): Mark | Mark[] => {
        const place = placeOf({ file: file.path, line });
        const explained = held.get(place);
        if (explained === undefined && isInWhole.has(place))
          return {
            file,
            line,
            verdict: guess.has(place) ? 'right' : 'missed',
            why: 'It matters in the part of the run that this page leaves out.',
          };
        if (explained === undefined)
          return guess.has(place) ? { file, line, verdict: 'extra', why: whyNotIn(question, slicing, file, line) } : [];
        if (explained.reason === 'asked') return [];
        const told = narration.find(({ cause, effect }) => placeOf(cause) === place && placeOf(effect) !== place);
        const why = (told ?? narration.find(({ effect }) => placeOf(effect) === place))?.text;
        return {
          file,
          line,
          verdict: guess.has(place) ? 'right' : 'missed',
          why: why ?? 'It is a part of a statement in the slice.',
        };
      }),
  );
}
