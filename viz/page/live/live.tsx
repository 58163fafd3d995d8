// The page of `whyslice explore` and of a playground: the same views, with an editor and a back end to run what it holds.
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { BLANK, type Program, type Report, type ShownInstance } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Views } from '../app.tsx';
import { Menu } from '../parts/controls.tsx';
import { NewTab, useEmbedding } from '../sharing/embedding.tsx';
import { linkHolding, sharedOf, SharingContext, type Sharing } from '../sharing/links.ts';
import { OpenLink } from '../sharing/open-link.tsx';
import { Share } from '../sharing/share.tsx';
import { useUrlState, type State } from '../state.ts';
import type { BackEnd } from './back-end.ts';
import { useChosen, useOffers } from './chosen.ts';
import { useDraft } from './drafts.ts';
import { EditView } from './edit-view.tsx';
import { Notices } from './notices.tsx';
import { contentOf, isSame } from './program.ts';
import { ReadingView } from './reading-view.tsx';
import { fits, NEW_PROGRAM, useRuns } from './runs.ts';
import { Toolbar, Trouble } from './toolbar.tsx';

/**
 * The views look only at their start whether a report is an exercise, and a reveal opens them. So any other change of
 * `isLocked` gives them a new key, which starts them again.
 */
function useLock(isLocked: boolean): { key: number; onReveal(): void } {
  const lock = useRef({ isLocked, key: 0 });
  if (lock.current.isLocked !== isLocked) lock.current = { isLocked, key: lock.current.key + 1 };
  return { key: lock.current.key, onReveal: () => void (lock.current.isLocked = false) };
}

interface Props {
  empty: Report;
  programs: Program[];
  backEnd: BackEnd;
}

export function Live({ empty, programs, backEnd }: Props): JSX.Element {
  const { isSandboxed } = backEnd;
  const [state, change] = useUrlState(empty);
  useEmbedding(state.embed > 0);
  const chosen = useChosen(programs, state, isSandboxed);
  const { original, shelf, isForeign, isReady } = chosen;
  const draft = useDraft(original, shelf);
  const offers = useOffers(programs, chosen, draft.isEdited);
  // An exercise and a hand-in are about the link's own program, whatever the reader has made of it before.
  const isAsGiven = isForeign && (state.exercise > 0 || state.handIn !== '') && fits(state, original);
  const isExercise = isAsGiven && state.exercise > 0;
  const program = isAsGiven ? original : draft.program;
  const content = contentOf(program);

  const runs = useRuns({ backEnd, draft: program, isForeign, state, change });
  const { ran, problem, isHeld } = runs;
  const hasRun = ran !== undefined && isSame(contentOf(ran), content);
  const isLocked = isExercise && ran !== undefined;
  const lock = useLock(isLocked);
  const report = useMemo(() => ({ ...(runs.report ?? empty), isExercise: isLocked }), [runs.report, isLocked]);

  function toggle({ name, outcome, isForced }: ShownInstance): void {
    const others = report.runs.at(state.run)?.forces.filter((each) => !each.startsWith(`${name}=`)) ?? [];
    runs.force(isForced ? others : [...others, `${name}=${!outcome}`]);
  }

  function onRun(changed: Program, then?: Partial<State>): void {
    // A lesson's own texts are not kept as versions, where they would crowd out the reader's.
    const isLessons = original.lesson?.steps.some(({ files }) => isSame({ files, expected: original.expected }, draft));
    if (isLessons) draft.edit(contentOf(changed));
    else if (!isSame(contentOf(changed), draft)) draft.replace(contentOf(changed), 'a step of the lesson');
    runs.run(changed, then);
  }

  function choose(name: string): void {
    const { version } = offers.find((each) => each.program === name)!;
    change({ ...NEW_PROGRAM, program: name, version, ...(name === BLANK && { view: 'edit' }) });
  }

  const live = isHeld ? undefined : { program, backEnd, onRun };
  const sharing: Sharing = {
    linkTo: (question) => linkHolding(contentOf(ran!), question),
    canEmbed: isSandboxed,
    onReveal: () => (lock.onReveal(), change({ exercise: 0 })),
  };

  const options = offers.map((each) => ({ value: each.program, label: printable(each.title) }));
  const menu = <Menu label="Program to run" options={options} value={chosen.key} onChange={choose} />;
  const toolbar = (
    <>
      <Toolbar draft={content} runs={runs} state={state} menu={menu} canRun={isReady} isExercise={isExercise}>
        {state.embed > 0 ? (
          <NewTab state={state} edited={draft.isEdited && !isAsGiven ? content : undefined} hasRun={hasRun} />
        ) : isReady && !isExercise ? (
          <Share
            content={hasRun ? contentOf(ran) : content}
            question={hasRun ? () => sharedOf({ report, state, live }) : undefined}
            isSandboxed={isSandboxed}
          />
        ) : (
          <OpenLink />
        )}
      </Toolbar>
      <Notices
        chosen={chosen}
        draft={isAsGiven ? undefined : draft}
        state={state}
        isHeld={isHeld}
        isSandboxed={isSandboxed}
      />
      {problem && <Trouble {...problem} namesFile={content.files.some(({ name }) => name !== problem.place?.file)} />}
    </>
  );
  const editor = !isReady ? (
    <main />
  ) : isAsGiven ? (
    <ReadingView content={content} onRun={() => runs.run()} />
  ) : (
    <EditView key={chosen.key} draft={draft} given={contentOf(original)} shelf={shelf} runs={runs} />
  );
  return (
    <SharingContext.Provider value={sharing}>
      <Views key={lock.key} {...{ report, state, change, toolbar, editor, live }} onForce={toggle} />
    </SharingContext.Provider>
  );
}
