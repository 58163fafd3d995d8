// One test, or a program, under the forces that the user has tried so far.
import type { Decision } from '../analysis/host.ts';
import { notesOf } from '../runners/rerun/outcome.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { canBeFlipped, instancesOf, type Instance } from '../slicer/criteria/instances.ts';
import type { Chosen, NamedPredicate } from '../slicer/criteria/named-predicates.ts';
import { isSiteOf } from '../slicer/criteria/predicates.ts';
import type { Start } from '../slicer/criteria/start.ts';
import { describeOutcome, forcedOutcome, outcomeOf } from '../slicer/explain/describe.ts';
import { getOrInsert } from '../support/maps.ts';
import type { Recording } from '../trace/recording.ts';
import { canBeTraced } from '../trace/tests/results.ts';
import { allForcings, changeOf, effectsOf } from './forced.ts';
import { forcingsOf, nameOf, userForceOf, type Setting, type UserForce } from './forces.ts';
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
  userForces: UserForce[];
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
      const predicate = getOrInsert(named, located, () => predicates.of(located));
      const forced = forcedOutcome(stream, step);
      return {
        predicate,
        number,
        isSetUp: userForceOf(predicate, instance, true).isSetUp,
        outcome: forced ?? outcomeOf(located, stream, step),
        isForced: forced !== undefined,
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
  readonly #history: (Pick<State, 'userForces'> & Partial<State>)[];

  constructor(session: Session, examined: Examined) {
    this.session = session;
    this.examined = examined;
    this.#setting = session.settingOf([examined.test]);
    this.#history = [{ userForces: [], observation: examined.original }];
  }

  get userForces(): UserForce[] {
    return this.#history.at(-1)!.userForces;
  }

  get observation(): Observation {
    return this.#history.at(-1)!.observation!;
  }

  get recording(): Recording {
    return this.observation.recording;
  }

  /** Where a slice of the latest run's failure starts, if traced code had a part in one. */
  get failure(): Start | undefined {
    const { outcome, finding, test } = this.observation;
    if (outcome === 'passed' || finding === undefined) return undefined;
    return this.session.goal?.start ?? (canBeTraced(test!) ? { kind: 'failure' } : undefined);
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
      forces: effectsOf(this.userForces, this.#setting, [after.rerun]),
      results: [changeOf(name, before, after)],
      output: isProgram ? { before: printedBy(before), after: printedBy(after) } : undefined,
    };
  }

  /** Of the latest run. */
  evaluations(only?: NamedPredicate): EvaluatedInstance[] {
    return evaluationsOf(this.session, this.observation, only);
  }

  /** A later force takes the place of those that it covers. False if the run was interrupted. */
  async add(added: UserForce[]): Promise<boolean> {
    const covers = (later: UserForce, earlier: UserForce): boolean =>
      later.predicate === earlier.predicate && (later.instances === undefined || nameOf(later) === nameOf(earlier));
    return this.become([
      ...this.userForces.filter((earlier) => !added.some((later) => covers(later, earlier))),
      ...added,
    ]);
  }

  async become(userForces: UserForce[]): Promise<boolean> {
    const observation = await this.#observe(userForces);
    if (this.session.engine.isInterrupted) return false;
    if (this.canUndo) delete this.#history.at(-1)!.observation;
    this.#history.push({ userForces, observation });
    return true;
  }

  async undo(): Promise<void> {
    const earlier = this.#history.at(-2)!;
    const observation = earlier.observation ?? (await this.#observe(earlier.userForces));
    if (this.session.engine.isInterrupted) return;
    this.#history.pop();
    earlier.observation = observation;
  }

  /** Runs with the same forces once more. */
  async refresh(): Promise<boolean> {
    const observation = await this.session.observe(this.examined, allForcings(this.userForces, this.#setting));
    if (!this.session.engine.isInterrupted) this.#history.at(-1)!.observation = observation;
    return !this.session.engine.isInterrupted;
  }

  #observe(userForces: UserForce[]): Observation | Promise<Observation> {
    return userForces.length === 0
      ? this.examined.original!
      : this.session.observe(this.examined, allForcings(userForces, this.#setting));
  }

  /** Runs live, and lets the user decide at these predicates. Resolves to the decisions that changed an outcome. */
  async pause(at: Chosen[], choose: Chooser, echo: (text: string) => void): Promise<UserForce[]> {
    const { engine, predicates } = this.session;
    const pauses = at.flatMap((chosen) =>
      forcingsOf({ ...chosen, outcome: 'ask' }, this.#setting).map((forcing) => ({ chosen, forcing })),
    );
    const forces = [...pauses.map(({ forcing }) => forcing), ...allForcings(this.userForces, this.#setting)];
    const isSetUp = (force: number): boolean => this.#setting.hasTests && forces[force].region === 'outside';
    const stop = engine.tracer.server.onPause(
      async ({ pause: { force, predicate, instance, original, step }, stream: id }) => {
        const { trace } = await engine.recordingSoFar(id);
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
