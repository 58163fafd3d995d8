// The page as `whyslice explore` serves it: the same views, with an editor and a server to run what it holds.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../../../support/problem.ts';
import { inFlags } from '../../flags.ts';
import { BLANK, SEARCH_SECONDS, type Program, type Report, type ShownInstance } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Views } from '../app.tsx';
import { download } from '../files.ts';
import { Menu, Prose } from '../parts/controls.tsx';
import { Block, Ending } from '../parts/ending.tsx';
import { AFRESH, FIRST_QUESTION, useUrlState, type State } from '../state.ts';
import { fingerprintOf, useStored } from '../stored.ts';
import type { BackEnd } from './back-end.ts';
import { Editor } from './editor.tsx';

const NEW_PROGRAM: Partial<State> = { ...FIRST_QUESTION, view: 'slice', run: 0, forces: [], search: 0 };

/** `base` is the text that the edits were made to. */
type Draft = Pick<Program, 'text' | 'expected'> & { base: string };

/** What a run is asked for, all of which is in the URL. */
type Wanted = Pick<State, 'forces' | 'search'>;

const keyOf = ({ program, forces, search }: Pick<State, 'program'> & Wanted): string =>
  JSON.stringify([program, forces, search]);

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

interface Props {
  empty: Report;
  programs: Program[];
  backEnd: BackEnd;
}

export function Live({ empty, programs, backEnd }: Props): JSX.Element {
  const [state, change] = useUrlState(empty);
  const original = programs.find(({ name }) => name === state.program) ?? programs[0];
  const [edits, setEdits] = useStored<Draft>('sessionStorage', `draft ${original.name}`);
  const draft: Program = { ...original, ...(edits && { text: edits.text, expected: edits.expected }) };
  const [{ report, ran }, setResult] = useState<{ report: Report; ran?: Program }>({ report: empty });
  const [problem, setProblem] = useState<Problem>();
  const [running, setRunning] = useState<AbortController>();
  /** `answered` tells what the report on show was asked for. */
  const latest = useRef({ draft, running, answered: '' });
  latest.current.draft = draft;
  const { forces = [] } = report.runs.at(state.run) ?? {};
  const isSame = (one: Program, other?: Program): boolean =>
    one.name === other?.name && one.text === other.text && one.expected === other.expected;
  const edit = (changes: Partial<Draft>): void =>
    setEdits({ base: edits?.base ?? original.text, text: draft.text, expected: draft.expected, ...changes });

  /** `then` is where the page goes once it has the answer. Only a run that `isFresh` copies the project anew. */
  async function order(program: Program, wanted: Wanted, then: Partial<State>, isFresh = false): Promise<void> {
    const [controller, before] = [new AbortController(), latest.current.draft];
    latest.current.running?.abort();
    setRunning((latest.current.running = controller));
    const { name, text, others, expected } = program;
    const request = {
      name,
      text,
      others,
      expected,
      forces: wanted.forces,
      searches: wanted.search > 0,
      seconds: wanted.search,
      isFresh,
    };
    const reply = await backEnd.run(request, controller.signal);
    if (latest.current.running !== controller) return;
    setRunning((latest.current.running = undefined));
    setProblem('problem' in reply ? reply.problem : undefined);
    if ('report' in reply) {
      setResult({ report: reply.report, ran: program });
      latest.current.answered = keyOf({ program: state.program, ...wanted });
      // Whoever has typed on meanwhile stays in the editor, where keys are no shortcuts.
      const isTyping = !isSame(before, latest.current.draft);
      change({ ...then, ...wanted, version: fingerprintOf(program.text), ...(isTyping && { view: 'edit' }) });
    } else if (!isSame(program, ran)) {
      setResult({ report: empty });
      change({ view: 'edit' });
    }
  }

  // The first load, another program, and Back and Forward.
  useEffect(() => {
    if (latest.current.answered === keyOf(state)) return;
    // The places in the URL are in the text that ran, and mean nothing in another.
    const known = [ran, draft].find(
      (each) => each?.name === original.name && fingerprintOf(each.text) === state.version,
    );
    if (known === undefined && state.version !== '')
      void order(draft, { forces: [], search: 0 }, { ...FIRST_QUESTION, run: 0 }, true);
    else void order(known ?? draft, { forces: state.forces, search: state.search }, {}, ran === undefined);
  }, [keyOf(state)]);
  const run = (): Promise<void> => order(draft, { forces: [], search: 0 }, NEW_PROGRAM, true);
  const search = (seconds: number): Promise<void> => order(draft, { forces: [], search: seconds }, NEW_PROGRAM);
  const force = (all: string[]): Promise<void> =>
    order(ran!, { forces: all, search: 0 }, { ...AFRESH, run: Math.sign(all.length) });
  const isBusy = running !== undefined;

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
          onChange={(program) =>
            change({ ...NEW_PROGRAM, program, version: '', ...(program === BLANK && { view: 'edit' }) })
          }
        />
        <button class="primary" onClick={run}>
          Run
        </button>
        {isBusy && <button onClick={() => running.abort()}>Stop</button>}
        <button onClick={() => search(SEARCH_SECONDS)}>Find critical predicates</button>
        {report.isSearchCut && (
          <button onClick={() => search(2 * state.search)}>Search for {2 * state.search} seconds</button>
        )}
        {forces.map((each) => (
          <button class="force" title="Set it free" onClick={() => force(forces.filter((other) => other !== each))}>
            {printable(each)} ×
          </button>
        ))}
        <span class="share">
          {isBusy
            ? 'Running…'
            : ran && !isSame(draft, ran)
              ? 'The program has changed since this run.'
              : forces.length === 0 && 'Click a T or an F beside a condition to force the other outcome.'}
        </span>
      </div>
      {edits && edits.base !== original.text && (
        <div class="notices" role="note">
          {printable(original.name)} has changed on disk since you began to edit it. This page has your edits, and Reset
          under Edit loads the file.
        </div>
      )}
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
          <button disabled={edits === undefined} title="Undo brings your text back" onClick={() => setEdits(undefined)}>
            Reset
          </button>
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
  const live = {
    program: draft,
    backEnd,
    onRun: (changed: Program) => (
      edit({ text: changed.text }),
      void order(changed, { forces: [], search: 0 }, NEW_PROGRAM, true)
    ),
  };
  return (
    <Views
      report={report}
      state={state}
      change={change}
      toolbar={toolbar}
      editor={editor}
      onForce={toggle}
      live={live}
    />
  );
}
