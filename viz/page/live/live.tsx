// The page of `whyslice explore` and of a playground: the same views, with an editor and a back end to run what it holds.
import type { JSX } from 'preact';
import { BLANK, type Program, type Report, type ShownInstance } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Views } from '../app.tsx';
import { Menu } from '../parts/controls.tsx';
import { useUrlState, type State } from '../state.ts';
import type { BackEnd } from './back-end.ts';
import { useDraft } from './drafts.ts';
import { EditView } from './edit-view.tsx';
import { contentOf, isSame } from './program.ts';
import { NEW_PROGRAM, useRuns } from './runs.ts';
import { Shelf } from './shelf.ts';
import { Toolbar, Trouble } from './toolbar.tsx';

interface Props {
  empty: Report;
  programs: Program[];
  backEnd: BackEnd;
}

export function Live({ empty, programs, backEnd }: Props): JSX.Element {
  const [state, change] = useUrlState(empty);
  const original = programs.find(({ name }) => name === state.program) ?? programs[0];
  const shelf = new Shelf(backEnd.isSandboxed, original.name);
  const draft = useDraft(original, shelf);
  const runs = useRuns({ backEnd, draft: draft.program, state, change });
  const { report = empty, problem } = runs;

  function toggle({ name, outcome, isForced }: ShownInstance): void {
    const others = report.runs.at(state.run)?.forces.filter((each) => !each.startsWith(`${name}=`)) ?? [];
    runs.force(isForced ? others : [...others, `${name}=${!outcome}`]);
  }

  function onRun(changed: Program, then?: Partial<State>): void {
    if (!isSame(contentOf(changed), draft)) draft.replace(contentOf(changed), 'a step of the lesson');
    runs.run(changed, then);
  }

  const menu = (
    <Menu
      label="Program to run"
      options={programs.map(({ name, title }) => ({ value: name, label: printable(title) }))}
      value={original.name}
      onChange={(program) =>
        change({ ...NEW_PROGRAM, program, version: '', ...(program === BLANK && { view: 'edit' }) })
      }
    />
  );
  const toolbar = (
    <>
      <Toolbar draft={draft} runs={runs} state={state} menu={menu} />
      {draft.isOutdated && (
        <div class="notices" role="note">
          {printable(original.name)} has changed on {backEnd.isSandboxed ? 'this site' : 'disk'} since you began to edit
          it. This page has your edits, and Reset under Edit loads the file.
        </div>
      )}
      {draft.isUnsaved && (
        <div class="notices" role="note">
          This browser does not let the page store your edits. Download them before you leave or reload it.
        </div>
      )}
      {problem && <Trouble {...problem} namesFile={draft.files.length > 1} />}
    </>
  );
  return (
    <Views
      report={report}
      state={state}
      change={change}
      toolbar={toolbar}
      editor={<EditView key={original.name} draft={draft} given={contentOf(original)} shelf={shelf} runs={runs} />}
      onForce={toggle}
      live={{ program: draft.program, backEnd, onRun }}
    />
  );
}
