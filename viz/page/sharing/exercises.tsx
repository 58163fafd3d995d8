// An exercise as a file or a link: as a teacher gives it out, and as a student hands it in.
import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Report } from '../../html/report.ts';
import { wholeSliceOf, type Sliced } from '../context.ts';
import { textOf } from '../data/picks.ts';
import { download, pageOf } from '../files.ts';
import { DialogButton } from '../parts/dialog.tsx';
import { hashOf, type State } from '../state.ts';
import { textOfHandIn, type HandIn } from './hand-in.ts';
import { LinkFields } from './link-fields.tsx';
import { addressOf, SharingContext } from './links.ts';

/** It leaves out the cursor and the slider, which may stand on the answer. */
function questionOf({ state, question }: Sliced): Partial<State> {
  const { kind, combine, direction, only } = state;
  return { kind, combine, direction, only, at: question.hasOwn ? state.at : question.picks.map(textOf) };
}

/** A link has to ask for the run as well, which a file holds. */
function linkedQuestionOf(sliced: Sliced): Partial<State> {
  const { run, forces, search, rank } = sliced.state;
  return { view: 'exercise', ...questionOf(sliced), run, forces, search, rank };
}

const subjectOf = ({ slicing, report }: Sliced): string =>
  slicing.data.criteria.map(({ expression, file, line }) => `${expression} at ${file}:${line}`)[0] ?? report.title;

function reportOf(sliced: Sliced, handIn?: HandIn): Report {
  const { report, state, run } = sliced;
  return {
    title: `${handIn ? `Hand-in${handIn.name && ` of ${handIn.name}`}` : 'Exercise'}: ${subjectOf(sliced)}`,
    runs: [{ packed: run.shown.packed, forces: run.shown.forces }],
    ...{ kind: state.kind, combine: state.combine, warnings: [], isExercise: true },
    isOfSomeTests: report.isOfSomeTests,
    whole: wholeSliceOf(sliced),
    start: hashOf({ ...questionOf(sliced), ...(handIn && { handIn: textOfHandIn(handIn) }) }),
  };
}

function SaveButton({ label, name, report }: { label: string; name: string; report(): Report }): JSX.Element {
  const [hasFailed, setHasFailed] = useState(false);
  async function save(): Promise<void> {
    const page = await pageOf(report()).catch(() => undefined);
    setHasFailed(page === undefined);
    if (page !== undefined) download(name, 'text/html', page);
  }
  return (
    <>
      <button onClick={save}>{label}</button>
      {hasFailed && (
        <span class="bad" role="alert">
          The page could not fetch its own script for the file. Check your connection, and try again.
        </span>
      )}
    </>
  );
}

export function GiveOut(sliced: Sliced): JSX.Element {
  const sharing = useContext(SharingContext);
  return (
    <>
      {sharing && (
        <DialogButton label="Share as an exercise">
          {() => (
            <>
              <p>The link holds the program and this question. It hides the answer until the student has guessed.</p>
              <LinkFields
                make={() => sharing.linkTo({ exercise: 1, ...linkedQuestionOf(sliced) })}
                isPrivate={!sharing.canEmbed}
                frameTitle={`Exercise: ${subjectOf(sliced)}`}
              />
              <p class="share">It is for practice, and not for exams: a student can get at the answer.</p>
            </>
          )}
        </DialogButton>
      )}
      <SaveButton label="Save as an exercise" name="exercise.html" report={() => reportOf(sliced)} />
    </>
  );
}

interface Props {
  sliced: Sliced;
  handIn: HandIn;
  onName(name: string): void;
}

export function HandInButton({ sliced, handIn, onName }: Props): JSX.Element {
  const sharing = useContext(SharingContext);
  const marks = { handIn: textOfHandIn(handIn) };
  // A report's link leads to the report itself, which only its reader has unless it is on a server.
  const hasLink = sharing !== undefined || location.protocol.startsWith('http');
  const make = async (): Promise<string> =>
    sharing?.linkTo({ ...linkedQuestionOf(sliced), ...marks }) ??
    addressOf(hashOf({ view: 'exercise', run: sliced.state.run, ...marks, ...questionOf(sliced) }));
  const file = `${['hand-in', ...(handIn.name.match(/[\p{L}\p{N}]+/gu) ?? [])].join('-')}.html`;
  return (
    <DialogButton label="Hand in" title="Hand in your marks">
      {() => (
        <>
          <label>
            Your name, if you want to give it
            <input
              type="text"
              autocomplete="name"
              maxLength={100}
              value={handIn.name}
              onInput={({ currentTarget }) => onName(currentTarget.value)}
            />
          </label>
          <p>The page sends nothing. Give your teacher {hasLink ? 'the link or the file' : 'the file'} yourself.</p>
          {hasLink && <LinkFields make={make} inputs={[marks.handIn]} isPrivate={sharing?.canEmbed === false} />}
          <div class="controls">
            <SaveButton label="Save as a file" name={file} report={() => reportOf(sliced, handIn)} />
          </div>
        </>
      )}
    </DialogButton>
  );
}
