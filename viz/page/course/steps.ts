// Carries out a lesson's command: runs the text that it is about, and goes to what it shows.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Goal, LessonStep, ProgramText, SliceGoal } from '../../html/course.ts';
import { SEARCH_SECONDS, type Program, type Report } from '../../html/report.ts';
import type { Liveness, Shown } from '../context.ts';
import { textOf, type Pick } from '../data/picks.ts';
import { contentOf, isSame, withContent } from '../live/program.ts';
import { FIRST_QUESTION, STORY, type State } from '../state.ts';

/** A lesson speaks of the finished ranking, so a slow phone must get through all the mutants too. */
const RANK_SECONDS = 120;

const hasFiles = (program: Program, files: ProgramText[]): boolean =>
  isSame(contentOf(program), { files, expected: program.expected });

function isReportOf({ runs, ranking }: Report, files: ProgramText[]): boolean {
  const ran = runs.at(0)?.packed.files.map(({ path, text }) => [path, text]) ?? Object.entries(ranking?.texts ?? {});
  return ran.length > 0 && ran.every(([path, text]) => files.some((each) => each.name === path && each.text === text));
}

const picksOf = ({ starts, occurrence }: SliceGoal): Pick[] => starts.map((start) => ({ ...start, occurrence }));

/** A lesson opens on its own first question, as the last thing that its program prints may be the answer to an exercise. */
export function firstPicksOf(report: Report, live: Liveness | undefined): Pick[] | undefined {
  const step = live?.program.lesson?.steps.find(({ goal }) => 'starts' in goal && goal.starts.length > 0);
  return step && isReportOf(report, step.files) ? picksOf(step.goal as SliceGoal) : undefined;
}

/** The page has the story of its run's failure, and of nothing else. */
function hasStoryOf({ story, runs }: Report, { starts }: SliceGoal): boolean {
  if (story === undefined) return false;
  const { findings, files } = runs[0].packed;
  const { file, line } = findings[story.told];
  return starts.every((start) => start.file === files[file].path && start.line === line);
}

interface Arrival {
  state: Partial<State>;
  /** Why that is not quite what was asked for. */
  notice?: string;
}

function arrivalOf({ goal, files }: LessonStep, report: Report): Arrival {
  const first = { ...FIRST_QUESTION, run: 0 };
  if (goal.view === 'run') return { state: { ...first, view: 'slice' } };
  if (goal.view === 'graphs') return { state: { ...first, ...goal } };
  if (goal.view === 'search')
    return { state: { ...first, view: 'slice', forces: [], rank: 0, search: SEARCH_SECONDS } };
  if (goal.view === 'ranking') return { state: { ...first, ...goal, forces: [], search: 0, rank: RANK_SECONDS } };
  const { view, panel, kind, direction, combine, starts, entry } = goal;
  // A failure is found in a test, but a lesson is about the program.
  const file = starts.length === 0 ? files[0].name : '';
  const slice = { ...first, view, panel, kind, direction, combine, file, at: picksOf(goal).map(textOf) };
  if (view !== 'story') return { state: slice };
  const instead = (lack: string): Arrival => ({
    state: { ...slice, view: 'slice' },
    notice: `${lack}, so this is the whole slice.`,
  });
  if (!hasStoryOf(report, goal)) return instead('The page tells a story only from where the program fails');
  if (entry === undefined) return { state: { ...STORY, entry: 0 } };
  const told = report.story!.entries.find((each) => each.file === entry.file && each.line === entry.line);
  if (told === undefined) return instead(`The story here has no entry for line ${entry.line}`);
  const at = [textOf({ kind: 'mark', file: told.file, mark: told.mark, occurrence: 0 })];
  return { state: { ...slice, view: 'slice', kind: report.story!.kind, file: '', at } };
}

/** Whether the run on show cannot serve, though it is of the right text. */
function needsNewRun(goal: Goal, { report, state }: Shown): boolean {
  // The URL names a search or a ranking that was stopped, so to name it again would start nothing.
  if (goal.view === 'search') return state.search > 0 && !report.summary?.length;
  if (goal.view === 'ranking') return state.rank > 0 && report.ranking === undefined;
  // A search adds its critical predicates to the report's own question.
  return 'starts' in goal && goal.starts.length === 0 && state.search + state.rank > 0;
}

/** A small screen has room for a part of the view. `scrollIntoView` would also move a page that embeds this one. */
function reveal(goal: Goal): void {
  const work = document.querySelector('.work')!;
  const [question, source, panel] = ['.question', '.split > :first-child', '.split > :last-child'].map((selector) =>
    work.querySelector(selector)?.getBoundingClientRect(),
  );
  const isInPanel = goal.view === 'graphs' || ('panel' in goal && goal.panel !== 'graph');
  const { top = 0 } = (isInPanel && panel?.top !== source?.top ? panel : question) ?? {};
  if (work.scrollHeight > work.clientHeight) work.scrollBy(0, top - work.getBoundingClientRect().top);
  else scrollBy(0, top);
}

export function useSteps(shown: Shown & { live: Liveness }): { take(step: LessonStep): void; notice?: string } {
  const { report, change, live } = shown;
  const [notice, setNotice] = useState<string>();
  const waiting = useRef<LessonStep>(undefined);

  function show(step: LessonStep): void {
    const { state, notice: lack } = arrivalOf(step, report);
    if (lack !== undefined) setNotice(lack);
    change(state);
    requestAnimationFrame(() => reveal(step.goal));
  }

  useLayoutEffect(() => {
    const step = waiting.current;
    waiting.current = undefined;
    if (step !== undefined && isReportOf(report, step.files)) show(step);
  }, [report]);

  function take(step: LessonStep): void {
    const { program } = live;
    const isOwnEdit = !program.lesson!.steps.some(({ files }) => hasFiles(program, files));
    const isReady = hasFiles(program, step.files) && isReportOf(report, step.files) && !needsNewRun(step.goal, shown);
    setNotice(isOwnEdit ? "The lesson's text has replaced yours. Undo, under Edit, brings yours back." : undefined);
    waiting.current = isReady ? undefined : step;
    if (isReady) return show(step);
    live.onRun(withContent(program, { files: step.files, expected: program.expected }));
  }

  return { take, notice };
}
