// One test, or a program, under the forces that the user has tried so far.
import { readFileSync } from 'node:fs';
import type { Decision } from '../analysis/host.ts';
import { notesOf } from '../runners/rerun/outcome.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { canBeFlipped, instancesOf, type Instance } from '../slicer/criteria/instances.ts';
import type { Chosen, NamedPredicate } from '../slicer/criteria/named-predicates.ts';
import { isSiteOf } from '../slicer/criteria/predicates.ts';
import { describeOutcome, forcedOutcome, outcomeOf } from '../slicer/explain/describe.ts';
import { loadStream } from '../trace/file.ts';
import type { Recording } from '../trace/recording.ts';
import { parseNotes, Trace } from '../trace/trace.ts';
import { allForcings, changeOf, effectsOf } from './forced.ts';
import { choiceOf, forcingsOf, nameOf, type Choice, type Setting } from './forces.ts';
import type { ForcedRun } from './result.ts';
import type { Examined, Observation, Session } from './session.ts';

/** An instance as it came out. */
export interface EvaluatedInstance {
  predicate: NamedPredicate;
  number: number;
  isSetUp: boolean;
  /** Missing if the run had stopped keeping values. */
  outcome?: boolean;
  isForced: boolean;
  describe(): string | undefined;
}

export type Chooser = (paused: Omit<EvaluatedInstance, 'isForced'>) => Promise<Decision>;

interface State {
  choices: Choice[];
  observation: Observation;
}

/** In the order of the run. */
export function evaluationsOf(
  { predicates }: Session,
  { recording, test }: Observation,
  only?: NamedPredicate,
): EvaluatedInstance[] {
  const named = new Map<Instance['located'], NamedPredicate>();
  return instancesOf(recording, test, (located) => canBeFlipped(located) && (!only || isSiteOf(located, only))).map(
    (instance) => {
      const { located, stream, step, number } = instance;
      const predicate = named.get(located) ?? named.set(located, predicates.of(located)).get(located)!;
      const forced = forcedOutcome(stream, step);
      return {
        ...{ predicate, number, isSetUp: choiceOf(predicate, instance, true).isSetUp },
        ...{ outcome: forced ?? outcomeOf(located, stream, step), isForced: forced !== undefined },
        describe: () => describeOutcome(located, stream, step),
      };
    },
  );
}

export class Experiment {
  readonly session: Session;
  readonly examined: Examined;
  readonly #setting: Setting;
  /** The first has no forces. Only the first and the last keep their trace. */
  readonly #history: (Pick<State, 'choices'> & Partial<State>)[];

  constructor(session: Session, examined: Examined) {
    this.session = session;
    this.examined = examined;
    this.#setting = session.settingOf([examined.test]);
    this.#history = [{ choices: [], observation: examined.original }];
  }

  get choices(): Choice[] {
    return this.#history.at(-1)!.choices;
  }

  get observation(): Observation {
    return this.#history.at(-1)!.observation!;
  }

  get recording(): Recording {
    return this.observation.recording;
  }

  get canUndo(): boolean {
    return this.#history.length > 1;
  }

  /** The latest run, against the unforced one. */
  get report(): ForcedRun {
    const [before, after] = [this.examined.original!, this.observation];
    const name = this.session.nameOf(this.examined.test);
    const isProgram = this.examined.test.key === '';
    const printedBy = ({ rerun }: Observation): string =>
      withoutSecrets(rerun.finished.stdout, this.session.survey.counted);
    return {
      forces: effectsOf(this.choices, this.#setting, [after.rerun]),
      results: [changeOf(name, before, after)],
      output: isProgram ? { before: printedBy(before), after: printedBy(after) } : undefined,
    };
  }

  /** Of the latest run. */
  evaluations(only?: NamedPredicate): EvaluatedInstance[] {
    return evaluationsOf(this.session, this.observation, only);
  }

  /** A later force takes the place of those that it covers. False if the run was interrupted. */
  async add(added: Choice[]): Promise<boolean> {
    const covers = (later: Choice, earlier: Choice): boolean =>
      later.predicate === earlier.predicate && (later.instances === undefined || nameOf(later) === nameOf(earlier));
    return this.become([...this.choices.filter((earlier) => !added.some((later) => covers(later, earlier))), ...added]);
  }

  async become(choices: Choice[]): Promise<boolean> {
    const observation = await this.#observe(choices);
    if (this.session.engine.isInterrupted) return false;
    if (this.canUndo) delete this.#history.at(-1)!.observation;
    this.#history.push({ choices, observation });
    return true;
  }

  async undo(): Promise<void> {
    const earlier = this.#history.at(-2)!;
    const observation = earlier.observation ?? (await this.#observe(earlier.choices));
    if (this.session.engine.isInterrupted) return;
    this.#history.pop();
    earlier.observation = observation;
  }

  /** Runs with the same forces once more. */
  async refresh(): Promise<boolean> {
    const observation = await this.session.observe(this.examined, allForcings(this.choices, this.#setting));
    if (!this.session.engine.isInterrupted) this.#history.at(-1)!.observation = observation;
    return !this.session.engine.isInterrupted;
  }

  #observe(choices: Choice[]): Observation | Promise<Observation> {
    return choices.length === 0
      ? this.examined.original!
      : this.session.observe(this.examined, allForcings(choices, this.#setting));
  }

  /** The steps of a thread that is waiting, up to now. */
  async #traceOf(stream: string): Promise<Trace> {
    const { tracer } = this.session.engine;
    const isIt = (file: string): boolean =>
      parseNotes(readFileSync(file)).some((note) => note.type === 'process' && note.id === stream);
    const files = tracer.streams.filter(({ notes }) => isIt(notes));
    return new Trace((await tracer.server.tables()).sources, files.map(loadStream), { exitCode: null, signal: null });
  }

  /** Runs live, and lets the user decide at these predicates. Resolves to the decisions that changed an outcome. */
  async pause(at: Chosen[], choose: Chooser, echo: (text: string) => void): Promise<Choice[]> {
    const { engine, predicates } = this.session;
    const pauses = at.flatMap((chosen) =>
      forcingsOf({ ...chosen, outcome: 'ask' }, this.#setting).map((forcing) => ({ chosen, forcing })),
    );
    const forces = [...pauses.map(({ forcing }) => forcing), ...allForcings(this.choices, this.#setting)];
    const isSetUp = (force: number): boolean => this.#setting.hasTests && forces[force].region === 'outside';
    const stop = engine.tracer.server.onPause(
      async ({ pause: { force, predicate, instance, original, step }, stream: id }) => {
        const trace = await this.#traceOf(id);
        const [located, [stream]] = [trace.sites[predicate]!, trace.streams];
        const describe = (): string | undefined => describeOutcome(located, stream, stream.ownStep(step!));
        return choose({
          predicate: predicates.of(located),
          number: instance,
          isSetUp: isSetUp(force),
          outcome: original,
          describe,
        });
      },
    );
    try {
      const { rerun } = await this.session.observe(this.examined, forces, echo);
      return notesOf(rerun, 'forced')
        .filter(({ force, original, outcome }) => force < pauses.length && original !== outcome)
        .map(({ force, instance, outcome }) => ({
          ...pauses[force].chosen,
          instances: [instance],
          isSetUp: isSetUp(force),
          outcome,
        }));
    } finally {
      stop();
    }
  }
}
