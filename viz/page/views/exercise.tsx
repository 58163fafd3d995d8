// Guess the slice, then see it, with each miss explained.
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { plural } from '../../../support/wording.ts';
import type { Report } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { filesOf, wholeSliceOf, type Sliced } from '../context.ts';
import { markGuess, type Mark } from '../data/marking.ts';
import { textOf } from '../data/picks.ts';
import { placeOf } from '../data/question.ts';
import { Text } from '../data/text.ts';
import { download, pageOf } from '../files.ts';
import { classes, Prose } from '../parts/controls.tsx';
import { Files, Listing, type Row } from '../parts/listing.tsx';
import { hashOf } from '../state.ts';
import { fingerprintOf, useStored } from '../stored.ts';
import { Headings, Kinds } from './slice/question.tsx';

const TASKS = {
  data: 'Mark each line whose values flowed into it, directly or through other lines.',
  full: 'Mark each line whose values flowed into it, and each condition and call that made those lines run, and so on back.',
  relevant:
    'Mark each line whose values flowed into it, each condition and call that made those lines run, each condition that kept other code from changing it, and so on back.',
};

const VERDICTS = {
  right: { gutter: '✓', label: 'right' },
  missed: { gutter: '+', label: 'missed' },
  extra: { gutter: '−', label: 'not in the slice' },
};

async function save(sliced: Sliced): Promise<void> {
  const { report, state, run, question, slicing } = sliced;
  const { kind, combine, direction, only } = state;
  const at = question.hasOwn ? state.at : question.picks.map(textOf);
  const exercise: Report = {
    title: `Exercise: ${slicing.data.criteria.map(({ expression, file, line }) => `${expression} at ${file}:${line}`)[0] ?? report.title}`,
    runs: [{ packed: run.shown.packed, forces: run.shown.forces }],
    ...{ kind, combine, warnings: [], isExercise: true, isOfSomeTests: report.isOfSomeTests },
    whole: wholeSliceOf(sliced),
    start: hashOf({ kind, combine, direction, only, at }),
  };
  download('exercise.html', 'text/html', await pageOf(exercise));
}

/** A student's work on one question. */
interface Attempt {
  guess: string[];
  isRevealed: boolean;
}

/** The same question about the same code is the same exercise, in any tab and after any reload. */
function keyOf({ run, slicing }: Sliced): string {
  const texts = run.files.map(({ source }) => source.text);
  const { kind, combine, criteria } = slicing.data;
  return `exercise ${fingerprintOf(JSON.stringify([texts, run.shown.forces, kind, combine, criteria]))}`;
}

function Score({ marks, onMark }: { marks: Mark[]; onMark(mark: Mark): void }): JSX.Element {
  const count = (verdict: Mark['verdict']): number => marks.filter((each) => each.verdict === verdict).length;
  const [right, missed, extra] = [count('right'), count('missed'), count('extra')];
  const isOneFile = marks.every(({ file }) => file === marks[0].file);
  return (
    <>
      <h2 aria-live="polite">
        {missed + extra === 0
          ? 'That is the slice.'
          : `You found ${right} of ${plural(right + missed, 'line')}${extra > 0 ? `, and marked ${extra} too many` : ''}.`}
      </h2>
      <ul class="marks">
        {marks
          .toSorted((a, b) => Number(a.verdict === 'right') - Number(b.verdict === 'right'))
          .map((mark) => (
            <li class={mark.verdict}>
              <button onClick={() => onMark(mark)}>
                <b>
                  {VERDICTS[mark.verdict].gutter} {isOneFile ? 'Line ' : `${printable(mark.file.path)}:`}
                  {mark.line}: {VERDICTS[mark.verdict].label}
                </b>
                <Prose text={mark.why} />
              </button>
            </li>
          ))}
      </ul>
    </>
  );
}

export function ExerciseView({ onReveal, ...sliced }: Sliced & { onReveal(): void }): JSX.Element {
  const { report, state, change, run, question, slicing, file, line: cursor } = sliced;
  const key = useMemo(() => keyOf(sliced), [slicing]);
  const [attempt = { guess: [], isRevealed: false }, setAttempt] = useStored<Attempt>('localStorage', key);
  const [guess, { isRevealed }, whole] = [new Set(attempt.guess), attempt, wholeSliceOf(sliced)];
  const setGuess = (next: Set<string>): void => setAttempt({ ...attempt, guess: [...next] });
  const setIsRevealed = (next: boolean): void => setAttempt({ ...attempt, isRevealed: next });
  useEffect(() => void (isRevealed && onReveal()), [isRevealed]);
  const marks = useMemo(() => (isRevealed ? markGuess(question, slicing, guess, whole) : []), [isRevealed]);
  const canBeJudged = !run.isCut || whole !== undefined;
  const given = slicing.findings.flatMap((each) => (each.file === file ? each.line : []));
  const hasRun = run.linesOf(file);
  const canBeMarked = (line: number): boolean =>
    canBeJudged && !isRevealed && hasRun.has(line) && !given.includes(line);

  function toggle(line: number): void {
    change({ file: file.path, line });
    const [place, next] = [placeOf({ file: file.path, line }), new Set(guess)];
    if (canBeMarked(line)) setGuess(next.delete(place) ? next : next.add(place));
  }

  function rowOf(line: number): Row {
    if (given.includes(line)) return { look: 'given', gutter: '?', label: 'the criterion' };
    const { verdict } = marks.find((each) => each.file === file && each.line === line) ?? {};
    if (verdict)
      return { ...VERDICTS[verdict], look: verdict, note: <span class="detail">{VERDICTS[verdict].label}</span> };
    if (!canBeMarked(line)) return {};
    const isGuessed = guess.has(placeOf({ file: file.path, line }));
    return {
      look: classes('markable', isGuessed && 'in'),
      gutter: <span class="box">{isGuessed && '✓'}</span>,
      label: isGuessed ? 'marked' : 'not marked',
    };
  }

  const isBackward = slicing.findings.every(({ direction = 'backward' }) => direction === 'backward');
  return (
    <>
      <section class="question">
        <Headings {...sliced} />
        {!report.isExercise && (
          <div class="controls">
            <Kinds {...sliced} counts={false} />
            <span class="share">To ask about another value, click it under Slice.</span>
            <span class="spacer" />
            <button disabled={!canBeJudged} onClick={() => save(sliced)}>
              Save as an exercise
            </button>
          </div>
        )}
      </section>
      <main class="split">
        <section class="pane">
          <div class="bar">
            <Files files={filesOf(run, [])} value={file.path} onChange={(path) => change({ file: path, line: 1 })} />
          </div>
          <Listing
            text={Text.of(file)}
            rowOf={rowOf}
            kept={[...hasRun].flatMap(([line, ran]) => (ran ? line : []))}
            cursor={cursor}
            onCursor={(line) => change({ file: file.path, line })}
            onLine={toggle}
          />
        </section>
        <section class="pane task scrolls">
          {!canBeJudged ? (
            <p>
              This page holds only a part of the run, so it knows the true answer only to its first question, in its
              first kind of slice.
            </p>
          ) : isRevealed ? (
            <>
              <Score marks={marks} onMark={(mark) => change({ file: mark.file.path, line: mark.line })} />
              <button onClick={() => setIsRevealed(false)}>Try again</button>
            </>
          ) : (
            <>
              <h2>Guess the {state.kind} slice</h2>
              <p>
                {isBackward
                  ? TASKS[state.kind]
                  : 'Mark each line that answers the question, directly or through other lines.'}
              </p>
              <p class="share">Click a line, or use ↑ ↓ and Space. {plural(guess.size, 'line')} marked.</p>
              <button class="primary" onClick={() => setIsRevealed(true)}>
                Reveal the slice
              </button>
            </>
          )}
        </section>
      </main>
    </>
  );
}
