// The page as `whyslice explore` serves it: the same views, with an editor and a server to run what it holds.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../../../support/problem.ts';
import { inFlags } from '../../flags.ts';
import type { Program, Report, ShownInstance } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Views } from '../app.tsx';
import { download } from '../files.ts';
import { Menu, Prose } from '../parts/controls.tsx';
import { Block, Ending } from '../parts/ending.tsx';
import { AFRESH, FIRST_QUESTION, useUrlState, type State } from '../state.ts';
import { Editor } from './editor.tsx';
import { draftOf, keepDraft, send } from './server.ts';

const NEW_PROGRAM: Partial<State> = { ...FIRST_QUESTION, view: 'slice', run: 0 };

function Trouble({ message, place, help }: Problem): JSX.Element {
  return (
    <div class="trouble" role="alert">
      <b>
        <Prose text={`${message}${place?.line ? `, at line ${place.line}` : ''}.`} />
      </b>{' '}
      {help && <Prose text={inFlags(help)} />}
      {place?.text && <Block text={place.text} label="The line" />}
    </div>
  );
}

export function Live({ empty, programs }: { empty: Report; programs: Program[] }): JSX.Element {
  const [state, change] = useUrlState(empty);
  const original = programs.find(({ name }) => name === state.program) ?? programs[0];
  const [, redraw] = useState({});
  const drafts = useRef(new Map<Program, Program>()).current;
  const draft = drafts.get(original) ?? drafts.set(original, draftOf(original)).get(original)!;
  const [{ report, ran }, setResult] = useState<{ report: Report; ran?: Program }>({ report: empty });
  const [problem, setProblem] = useState<Problem>();
  const [isBusy, setIsBusy] = useState(true);
  const orders = useRef(0);
  const { forces = [] } = report.runs.at(state.run) ?? {};

  function edit(changes: Partial<Program>): void {
    keepDraft(original, drafts.set(original, { ...drafts.get(original)!, ...changes }).get(original)!);
    redraw({});
  }

  /** `then` is where the page goes once it has the answer. */
  async function order(
    program: Program,
    wanted: { forces?: string[]; searches?: boolean },
    then: Partial<State>,
  ): Promise<void> {
    const number = ++orders.current;
    setIsBusy(true);
    const reply = await send({ ...program, forces: [], searches: false, ...wanted });
    if (number !== orders.current) return;
    setIsBusy(false);
    setProblem('problem' in reply ? reply.problem : undefined);
    if ('report' in reply) {
      setResult({ report: reply.report, ran: program });
      change({ ...then, forces: wanted.forces ?? [] });
    } else if (!wanted.searches || program !== ran) {
      if (program !== ran) setResult({ report: empty });
      change({ view: program === ran ? state.view : 'edit' });
    }
  }

  useEffect(() => void order(draft, { forces: state.forces }, {}), [original]);
  const run = (): Promise<void> => order(draft, {}, NEW_PROGRAM);
  const force = (all: string[]): Promise<void> =>
    order(ran!, { forces: all }, { ...AFRESH, run: Math.sign(all.length) });

  function toggle({ name, outcome, isForced }: ShownInstance): void {
    const others = forces.filter((each) => !each.startsWith(`${name}=`));
    void force(isForced ? others : [...others, `${name}=${!outcome}`]);
  }

  const toolbar = (
    <>
      <div class="toolbar" aria-busy={isBusy}>
        <Menu
          label="Program to run"
          options={programs.map(({ name, title }) => ({ value: name, label: printable(title) }))}
          value={original.name}
          onChange={(program) => change({ ...NEW_PROGRAM, program, forces: [] })}
        />
        <button class="primary" onClick={run}>
          Run
        </button>
        <button onClick={() => order(draft, { searches: true }, NEW_PROGRAM)}>Find critical predicates</button>
        {forces.map((each) => (
          <button class="force" title="Set it free" onClick={() => force(forces.filter((other) => other !== each))}>
            {printable(each)} ×
          </button>
        ))}
        <span class="share">
          {isBusy
            ? 'Running…'
            : ran && draft !== ran
              ? 'The program has changed since this run.'
              : forces.length === 0 && 'Click a T or an F beside a condition to force the other outcome.'}
        </span>
      </div>
      {problem && <Trouble {...problem} />}
    </>
  );

  const editor = (
    <main class="split">
      <section class="pane">
        <div class="bar">
          <h2>{printable(draft.name)}</h2>
          <span class="share">Ctrl-Enter runs it. Edits stay in this tab.</span>
          <span class="spacer" />
          <button onClick={() => download(draft.name, 'text/plain', draft.text)}>Download</button>
        </div>
        <Editor name={draft.name} text={draft.text} onChange={(text) => edit({ text })} onRun={run} />
      </section>
      <section class="pane task">
        <label>
          <h2>What it should print</h2>
          <p class="share">
            If this is empty, the program succeeds unless it throws or exits with another code than 0.
          </p>
          <textarea
            rows={6}
            value={draft.expected}
            onInput={({ currentTarget }) => edit({ expected: currentTarget.value })}
          />
        </label>
        {report.runs.length > 0 && <Ending run={report.runs[0]} />}
      </section>
    </main>
  );
  return <Views report={report} state={state} change={change} toolbar={toolbar} editor={editor} onForce={toggle} />;
}
