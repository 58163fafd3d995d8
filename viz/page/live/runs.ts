// Has the back end run what the reader or the URL asks for, and holds the answer.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../../../support/problem.ts';
import type { Program, Report } from '../../html/report.ts';
import { isLinked } from '../sharing/link-format.ts';
import { AFRESH, FIRST_QUESTION, type Change, type State } from '../state.ts';
import type { BackEnd } from './back-end.ts';
import { contentOf, isSame, versionOf } from './program.ts';

/** What a run is asked for, all of which is in the URL. */
type Wanted = Pick<State, 'forces' | 'search' | 'rank'>;

const PLAIN: Wanted = { forces: [], search: 0, rank: 0 };

export const NEW_PROGRAM: Partial<State> = {
  ...FIRST_QUESTION,
  ...PLAIN,
  view: 'slice',
  run: 0,
  exercise: 0,
  handIn: '',
};

const keyOf = ({ program, forces, search, rank }: Pick<State, 'program'> & Wanted): string =>
  JSON.stringify([program, forces, search, rank]);

const isSameProgram = (one: Program, other?: Program): boolean =>
  other !== undefined && isSame(contentOf(one), contentOf(other));

/** Whether the places in the URL are in this program. A link that ends a sentence may have taken the full stop along. */
export const fits = ({ version }: State, program: Program): boolean =>
  version.replace(/\W+$/, '') === versionOf(contentOf(program));

export interface Runs {
  report?: Report;
  /** The program that the report is of. */
  ran?: Program;
  problem?: Problem;
  /** Set while a link's program waits for Run. */
  isHeld: boolean;
  /** Only while one is running. */
  stop?(): void;
  /** `then` is where the page goes with the answer. It may ask for forces, a search or a ranking. */
  run(program?: Program, then?: Partial<State>): void;
  search(seconds: number): void;
  rank(seconds: number): void;
  force(forces: string[]): void;
}

interface Options {
  backEnd: BackEnd;
  /** As it stands in the editor. */
  draft: Program;
  /** Set if it is a link's. Then only Run starts its first run, and neither the URL nor the Back button can. */
  isForeign: boolean;
  state: State;
  change: Change;
}

export function useRuns({ backEnd, draft, isForeign, state, change }: Options): Runs {
  /** `of` is the URL's name for the program. */
  const [{ report, ran, of }, setResult] = useState<{ report?: Report; ran?: Program; of?: string }>({});
  const [problem, setProblem] = useState<Problem>();
  const [running, setRunning] = useState<AbortController>();
  /** `answered` tells what the report on show was asked for. */
  const latest = useRef({ draft, running, answered: '' });
  latest.current.draft = draft;
  // The reader may have run a link's program only after editing it, so the URL alone repeats just the text that ran.
  const isHeld = isForeign && !(of === state.program && fits(state, ran!));
  // Another program's report may stay until this one's comes, but not a link's, whose answer may be hidden.
  const isGone = isHeld || (of !== state.program && isLinked(of ?? ''));

  /** `then` is where the page goes once it has the answer. Only a run that `isFresh` copies the project anew. */
  async function order(program: Program, wanted: Wanted, then: Partial<State>, isFresh = false): Promise<void> {
    const [controller, before] = [new AbortController(), latest.current.draft];
    latest.current.running?.abort();
    setRunning((latest.current.running = controller));
    const [{ name, text, others, expected }, { forces, search, rank }] = [program, wanted];
    const job = { forces, searches: search > 0, ranks: rank > 0, seconds: rank || search, isFresh };
    const reply = await backEnd.run({ name, text, others, expected, ...job }, controller.signal);
    if (latest.current.running !== controller) return;
    setRunning((latest.current.running = undefined));
    setProblem('problem' in reply ? reply.problem : undefined);
    if ('report' in reply) {
      setResult({ report: reply.report, ran: program, of: state.program });
      latest.current.answered = keyOf({ ...wanted, program: state.program });
      // Whoever has typed on meanwhile stays in the editor, where keys are no shortcuts.
      const isTyping = ![before, program].some((each) => isSameProgram(each, latest.current.draft));
      const version = versionOf(contentOf(program));
      change({ ...then, forces, search, rank, version, ...(isTyping && { view: 'edit' }) });
    } else if (!isSameProgram(program, ran)) {
      setResult({});
      latest.current.answered = '';
      if (!isHeld) change({ view: 'edit' });
    }
  }

  /** Ends the run in progress, whose answer nobody wants any more. */
  function abandon(): void {
    latest.current.running?.abort();
    setRunning((latest.current.running = undefined));
    setProblem(undefined);
  }

  /** The first run of a link's program goes to the link's question, unless the program is another by now. */
  function run(program = draft, then?: Partial<State>): void {
    if (isHeld && then === undefined && fits(state, program))
      void order(program, state, state.view === 'edit' ? { view: 'slice' } : {}, true);
    else void order(program, { ...PLAIN, ...then }, { ...NEW_PROGRAM, ...then }, true);
  }

  // The first load, another program, and Back and Forward.
  useLayoutEffect(() => {
    if (isGone) {
      setResult({});
      latest.current.answered = '';
    }
    if (isHeld || latest.current.answered === keyOf(state)) return abandon();
    // The places in the URL are in the text that ran, and mean nothing in another.
    const known = [of === state.program ? ran : undefined, draft].find((each) => each && fits(state, each));
    if (known === undefined && state.version !== '') void order(draft, PLAIN, { ...FIRST_QUESTION, run: 0 }, true);
    else void order(known ?? draft, state, {}, ran === undefined);
  }, [keyOf(state), isForeign && state.version]);

  return {
    ...(!isGone && { report, ran }),
    ...{ problem, isHeld, run },
    stop: running && (() => running.abort()),
    search: (search) => void order(draft, { ...PLAIN, search }, NEW_PROGRAM),
    rank: (rank) => void order(draft, { ...PLAIN, rank }, { ...NEW_PROGRAM, view: 'ranking' }),
    force: (forces) => void order(ran!, { ...PLAIN, forces }, { ...AFRESH, run: Math.sign(forces.length) }),
  };
}
