import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Report } from '../html/report.ts';
import { cursorOf, type Shown, type Sliced } from './context.ts';
import { LessonPane } from './course/lesson.tsx';
import { firstPicksOf } from './course/steps.ts';
import { PageQuestion } from './data/question.ts';
import { Run } from './data/run.ts';
import { Frame } from './parts/frame.tsx';
import { useUrlState, type View } from './state.ts';
import { CompareView } from './views/compare.tsx';
import { DifferencesView } from './views/differences.tsx';
import { ExerciseView } from './views/exercise.tsx';
import { GraphsView } from './views/graphs.tsx';
import { MatrixView } from './views/matrix.tsx';
import { RankingView } from './views/ranking.tsx';
import { RunsView } from './views/runs.tsx';
import { SliceView } from './views/slice/slice.tsx';
import { StaticView } from './views/static.tsx';
import { StoryView } from './views/story.tsx';

interface Props extends Shown, Pick<Sliced, 'onForce'> {
  /** A live page has these. */
  editor?: ComponentChildren;
  toolbar?: ComponentChildren;
}

function noticesOf({ warnings, story }: Report, run: Run | undefined): string[] {
  const [kept, all] = [run?.shown.packed.steps.kept, run?.shown.packed.steps.all].map((each) =>
    each?.toLocaleString('en'),
  );
  const cut = `This page holds ${kept} of the run's ${all} steps: the nearest causes of the first question${story ? ' and its story' : ''}, what ran around those, and the start. Other slices, and counts of occurrences, cover only those.`;
  return [...(run?.isCut ? [cut] : []), ...new Set(warnings.map(({ message }) => `${message}.`))];
}

function RunViews({ onReveal, ...props }: Props & { run: Run; onReveal(): void }): JSX.Element {
  const { live, report, run, state } = props;
  const question = useMemo(
    () => new PageQuestion(run, state, firstPicksOf(report, live)),
    [run, state.at.join('\n'), state.only, state.direction],
  );
  const slicing = question.slicing(state.kind, state.combine);
  const sliced = { ...props, question, slicing, ...cursorOf({ state, run, slicing }) };
  if (state.view === 'exercise') return <ExerciseView key={slicing} {...sliced} onReveal={onReveal} />;
  if (state.view === 'static') return <StaticView {...sliced} live={live!} />;
  if (state.view === 'graphs') return <GraphsView {...sliced} live={live!} />;
  return state.view === 'compare' ? <CompareView {...sliced} /> : <SliceView {...sliced} />;
}

export function Views(props: Props): JSX.Element {
  const { live, report, change, editor, toolbar } = props;
  const { runs, story, ranking, differences } = report;
  const [isLocked, setIsLocked] = useState(report.isExercise);
  const hasRun = runs.length > 0 && runs[0].packed.files.some(({ isHidden }) => !isHidden);
  const offered: (View | false)[] = [
    editor !== undefined && 'edit',
    ...(ranking ? (['ranking', 'matrix'] as const) : []),
    differences !== undefined && 'differences',
    ...(hasRun
      ? ([story !== undefined && 'story', 'slice', runs.length > 1 && 'runs', 'compare', 'exercise'] as const)
      : []),
    ...(hasRun && live ? (['static', 'graphs'] as const) : []),
  ];
  const views = offered.filter((each): each is View => each !== false && (!isLocked || each === 'exercise'));
  const [view] = [props.state.view, 'slice' as const, ...views].filter((each) => views.includes(each));
  const state = {
    ...props.state,
    view,
    run: view === 'story' ? 0 : Math.min(props.state.run, Math.max(runs.length - 1, 0)),
  };
  const run = hasRun && !/^(edit|ranking|matrix)$/.test(view) ? Run.of(runs[state.run]) : undefined;

  function content(): ComponentChildren {
    if (view === 'edit') return editor;
    if (view === 'ranking') return <RankingView {...props} state={state} ranking={ranking!} />;
    if (view === 'matrix') return <MatrixView {...props} state={state} ranking={ranking!} />;
    if (view === 'runs') return <RunsView {...props} state={state} />;
    if (run === undefined) return <p class="empty">No code of the program ran.</p>;
    if (view === 'differences') return <DifferencesView {...props} run={run} differences={differences!} />;
    if (view === 'story') return <StoryView {...props} state={state} run={run} story={story!} />;
    return <RunViews {...props} state={state} run={run} onReveal={() => (change({ view }), setIsLocked(false))} />;
  }

  const lesson = live?.program.lesson && !isLocked && (
    <LessonPane key={live.program.name} {...props} live={live} lesson={live.program.lesson} />
  );
  return (
    <Frame views={views} state={state} change={change} notices={noticesOf(report, run)} lesson={lesson}>
      {toolbar}
      {content()}
    </Frame>
  );
}

export function App({ report }: { report: Report }): JSX.Element {
  const [state, change] = useUrlState(report);
  return <Views report={report} state={state} change={change} />;
}
