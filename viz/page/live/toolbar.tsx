// What a live page can do with its program, and what kept it from that.
import type { ComponentChildren, JSX } from 'preact';
import type { Problem } from '../../../support/problem.ts';
import { SEARCH_SECONDS } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Prose } from '../parts/controls.tsx';
import { Block } from '../parts/ending.tsx';
import type { State } from '../state.ts';
import { Hint } from './hint.tsx';
import { contentOf, hasTests, isSame, type Content } from './program.ts';
import type { Runs } from './runs.ts';

/** A page has none of the library's options, so a sentence that names one is no help there. */
const withoutOptions = (help: string): string =>
  help
    .split(/(?<=\.) /)
    .filter((sentence) => !/`(\{ |--)/.test(sentence))
    .join(' ');

export function Trouble({ message, place, help, namesFile }: Problem & { namesFile?: boolean }): JSX.Element {
  const where = place?.line ? `, at line ${place.line}${namesFile ? ` of ${place.file}` : ''}` : '';
  return (
    <div class="trouble" role="alert" tabIndex={0}>
      <b>
        <Prose text={`${message}${where}.`} />
      </b>{' '}
      {help && <Prose text={withoutOptions(help)} />}
      {place?.text && <Block text={place.text} label="The line" />}
    </div>
  );
}

interface Props {
  draft: Content;
  runs: Runs;
  state: State;
  /** The choice of a program. */
  menu: ComponentChildren;
  /** What stands at its end. */
  children: ComponentChildren;
  canRun: boolean;
  /** Set while an exercise is open. Another run would leave it, and give its answer away. */
  isExercise: boolean;
}

function Searches({ draft, runs, state }: Pick<Props, 'draft' | 'runs' | 'state'>): JSX.Element {
  const { report } = runs;
  return (
    <>
      <button onClick={() => runs.search(SEARCH_SECONDS)}>Find critical predicates</button>
      {report?.isSearchCut && state.search > 0 && (
        <button onClick={() => runs.search(2 * state.search)}>Search for {2 * state.search} seconds</button>
      )}
      {hasTests(draft) && (
        <button title="Rank the statements behind the failing tests" onClick={() => runs.rank(SEARCH_SECONDS)}>
          Rank
        </button>
      )}
      {report?.isSearchCut && state.rank > 0 && (
        <button onClick={() => runs.rank(2 * state.rank)}>Rank for {2 * state.rank} seconds</button>
      )}
    </>
  );
}

export function Toolbar({ draft, runs, state, menu, children, canRun, isExercise }: Props): JSX.Element {
  const { report, ran, stop, isHeld } = runs;
  const { forces = [] } = isHeld ? state : (report?.runs.at(state.run) ?? {});
  const isFree = !isHeld && !isExercise;

  const hasChanged = ran !== undefined && !isSame(draft, contentOf(ran));
  const status = stop ? 'Running…' : hasChanged && 'The program has changed since this run.';
  const canForce = isFree && state.view === 'slice' && forces.length === 0 && !!report?.runs.at(0)?.conditions?.length;

  return (
    <div class="toolbar" aria-busy={stop !== undefined}>
      {menu}
      {(isHeld || isFree) && (
        <button class="primary" disabled={!canRun} onClick={() => runs.run()}>
          Run
        </button>
      )}
      {stop && <button onClick={stop}>Stop</button>}
      {isFree && <Searches draft={draft} runs={runs} state={state} />}
      {forces.map((each) =>
        isFree ? (
          <button
            class="force"
            title="Set it free"
            onClick={() => runs.force(forces.filter((other) => other !== each))}
          >
            {printable(each)} ×
          </button>
        ) : (
          <span class="forced">Forced: {printable(each)}</span>
        ),
      )}
      <span class="share" role="status">
        {status}
      </span>
      <Hint sentences={!status && canForce ? ['Click a T or an F to force the other outcome.'] : []} />
      {children}
    </div>
  );
}
