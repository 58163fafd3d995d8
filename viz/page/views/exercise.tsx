// Guess the slice, then see it, with each miss explained.
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { ordinal, plural } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import { filesOf, wholeSliceOf, type Sliced } from '../context.ts';
import { countsOf, markGuess, type Mark } from '../data/marking.ts';
import { placeOf } from '../data/question.ts';
import { Text } from '../data/text.ts';
import { classes, Prose } from '../parts/controls.tsx';
import { Files, Listing, type Row } from '../parts/listing.tsx';
import { CheckHandIns } from '../sharing/check.tsx';
import { GiveOut, HandInButton } from '../sharing/exercises.tsx';
import { fingerprintOfExercise, parseHandIn, textOfHandIn, type HandIn } from '../sharing/hand-in.ts';
import { SharingContext } from '../sharing/links.ts';
import { isUnsaved, useStored } from '../stored.ts';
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

/** A student's work on one question. */
interface Attempt extends Omit<HandIn, 'of'> {
  isRevealed: boolean;
}

const UNTRIED: Attempt = { name: '', guess: [], tries: 0, isRevealed: false };

function scoreOf(marks: Mark[], handIn?: HandIn): string {
  const { right, missed, extra } = countsOf(marks);
  const who = handIn ? printable(handIn.name) || 'The student' : 'You';
  if (missed + extra === 0) return handIn ? `${who} found the slice.` : 'That is the slice.';
  return `${who} found ${right} of ${plural(right + missed, 'line')}${extra > 0 ? `, and marked ${extra} too many` : ''}.`;
}

function Marks({ marks, onMark }: { marks: Mark[]; onMark(mark: Mark): void }): JSX.Element {
  const isOneFile = marks.every(({ file }) => file === marks[0].file);
  return (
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
  );
}

export function ExerciseView({ onReveal, ...sliced }: Sliced & { onReveal(): void }): JSX.Element {
  const { report, state, change, run, question, slicing, file, line: cursor } = sliced;
  const sharing = useContext(SharingContext);
  const of = useMemo(() => fingerprintOfExercise(sliced), [slicing]);
  const [stored, setAttempt] = useStored<Attempt>('localStorage', `exercise ${of}`);
  const attempt = { ...UNTRIED, ...stored };
  // A hand-in is shown in place of the reader's own marks, and is never stored.
  const opened = parseHandIn(state.handIn);
  const handIn = opened?.of === of ? opened : undefined;
  const [guess, whole] = [new Set((handIn ?? attempt).guess), wholeSliceOf(sliced)];
  const isRevealed = handIn !== undefined || attempt.isRevealed;
  useLayoutEffect(() => void (isRevealed && (onReveal(), sharing?.onReveal())), [isRevealed, report.isExercise]);
  const mark = (lines: Iterable<string>): Mark[] => markGuess(question, slicing, new Set(lines), whole);
  const marks = useMemo(() => (isRevealed ? mark(guess) : []), [isRevealed, [...guess].join()]);
  const heading = useRef<HTMLHeadingElement>(null);
  /** For a button that goes away when it is pressed. The heading takes the focus, and so is read out. */
  const andFocus = (act: () => void) => (): void => (act(), heading.current!.focus({ preventScroll: true }));
  const canBeJudged = !run.isCut || whole !== undefined;
  const given = slicing.findings.flatMap((each) => (each.file === file ? each.line : []));
  const hasRun = run.linesOf(file);
  const canBeMarked = (line: number): boolean =>
    canBeJudged && !isRevealed && hasRun.has(line) && !given.includes(line);

  function toggle(line: number): void {
    change({ file: file.path, line });
    const [place, next] = [placeOf({ file: file.path, line }), new Set(guess)];
    if (canBeMarked(line)) setAttempt({ ...attempt, guess: [...(next.delete(place) ? next : next.add(place))] });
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

  function guessing(): JSX.Element {
    const isBackward = slicing.findings.every(({ direction = 'backward' }) => direction === 'backward');
    const reveal = (): void => setAttempt({ ...attempt, isRevealed: true, tries: attempt.tries + 1 });
    return (
      <>
        <p>
          {isBackward
            ? TASKS[state.kind]
            : 'Mark each line that answers the question, directly or through other lines.'}
        </p>
        <p class="share">
          Click a line, or use ↑ ↓ and Space.{run.files.length > 1 && ` Look in each of the ${run.files.length} files.`}{' '}
          {plural(guess.size, 'line')} marked.
        </p>
        <button class="primary" onClick={andFocus(reveal)}>
          Reveal the slice
        </button>
      </>
    );
  }

  const revealed = (): JSX.Element => (
    <>
      {handIn && (
        <p class="share">
          This is a hand-in{handIn.tries > 1 && `, of the ${ordinal(handIn.tries)} try`}. It does not touch your own
          marks.
        </p>
      )}
      <div class="controls">
        {handIn ? (
          <button onClick={andFocus(() => change({ handIn: '' }))}>Close the hand-in</button>
        ) : (
          <>
            <button onClick={andFocus(() => setAttempt({ ...attempt, isRevealed: false }))}>Try again</button>
            <HandInButton
              sliced={sliced}
              handIn={{ ...attempt, of }}
              onName={(name) => setAttempt({ ...attempt, name })}
            />
          </>
        )}
      </div>
      <Marks marks={marks} onMark={(each) => change({ file: each.file.path, line: each.line })} />
    </>
  );

  return (
    <>
      <section class="question">
        <Headings {...sliced} />
        {!report.isExercise && !handIn && (
          <div class="controls">
            <Kinds {...sliced} counts={false} />
            <span class="share">To ask about another value, click it under Slice.</span>
          </div>
        )}
      </section>
      {state.handIn !== '' && !handIn && (
        <div class="trouble controls" role="alert">
          {opened
            ? 'The hand-in is about another program or question than this one, so its marks are not shown.'
            : 'The hand-in is cut short or damaged, so its marks are not shown. Ask for it again.'}
          <button onClick={() => change({ handIn: '' })}>Close the hand-in</button>
        </div>
      )}
      <main class="split exercise">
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
          ) : (
            <>
              <h2 ref={heading} tabIndex={-1} aria-live="polite">
                {isRevealed ? scoreOf(marks, handIn) : `Guess the ${state.kind} slice`}
              </h2>
              {isRevealed ? revealed() : guessing()}
            </>
          )}
          {isUnsaved('localStorage', `exercise ${of}`) && (
            <p class="share">This browser does not let the page store your marks, so they last until you leave it.</p>
          )}
          {canBeJudged && (!report.isExercise || isRevealed) && (
            <div class="controls for-teachers" role="group" aria-label="For teachers">
              {!report.isExercise && <GiveOut {...sliced} />}
              <CheckHandIns of={of} mark={mark} onShow={(each) => change({ handIn: textOfHandIn(each) })} />
            </div>
          )}
        </section>
      </main>
    </>
  );
}
