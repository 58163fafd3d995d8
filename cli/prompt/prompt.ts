// What the commands of the prompt share: the experiment, the numbers of its predicates, and the terminal.
import picocolors from 'picocolors';
import { Experiment, type EvaluatedInstance } from '../../predswitch/experiment.ts';
import { parseForce, type UserForce } from '../../predswitch/forces.ts';
import type { Session } from '../../predswitch/session.ts';
import type { Chosen } from '../../slicer/criteria/named-predicates.ts';
import { demand, WhysliceError } from '../../support/problem.ts';
import type { Test } from '../../trace/tests/results.ts';
import { renderPredicates } from '../../viz/instances.ts';
import type { Colors, TextOptions } from '../../viz/style.ts';
import { renderVerdict } from '../../viz/switch.ts';
import { tell, wantsColor } from '../console.ts';
import type { Lines } from './lines.ts';

export class Prompt {
  experiment!: Experiment;
  lines!: Lines;
  hasQuit = false;
  lastRow = '';
  readonly colors: Colors = picocolors.createColors(wantsColor(process.stdout));
  readonly #session: Session;
  /** The predicates that have been listed. Each keeps its number, whatever later runs do. */
  names: string[] = [];
  readonly #told = new Set<string>();

  constructor(session: Session) {
    this.#session = session;
  }

  get style(): TextOptions {
    return { color: this.colors.isColorSupported, width: process.stdout.columns || undefined };
  }

  say(...rows: string[]): void {
    this.lastRow = rows.at(-1) ?? '';
    process.stdout.write(rows.map((row) => `${row}\n`).join(''));
  }

  warn(): void {
    for (const warning of [...this.#session.survey.warnings, ...this.#session.engine.warnings])
      if (!this.#told.has(warning.message) && this.#told.add(warning.message)) tell(warning, 'warning');
  }

  /** Of the latest run. New predicates are numbered in the order of their files' text. */
  evaluations(): EvaluatedInstance[] {
    const all = this.experiment.evaluations();
    const predicates = [...new Set(all.map(({ predicate }) => predicate))].sort(
      (a, b) => a.file.localeCompare(b.file) || a.at - b.at,
    );
    this.names = [...new Set([...this.names, ...predicates.map(({ name }) => name)])];
    return all;
  }

  #spelledOut(word: string): string {
    return word.replace(/^\d+(?=$|[#=])/, (number) => {
      if (Number(number) > this.names.length) this.evaluations();
      const name = this.names[Number(number) - 1];
      demand(name !== undefined, `There is no predicate ${number}`, '`list` shows their numbers.');
      return name;
    });
  }

  choose(word: string): Chosen {
    return this.#session.predicates.choose(this.#spelledOut(word));
  }

  force(word: string): UserForce {
    return parseForce(this.#session.predicates, this.#spelledOut(word));
  }

  async examine(test: Test): Promise<void> {
    const examined = await this.#session.examine(test);
    demand(!this.#session.engine.isInterrupted, 'The run was interrupted', 'Start it again.');
    if (examined.original === undefined) throw new WhysliceError(this.#session.flaky(test));
    this.experiment = new Experiment(this.#session, examined);
    this.names = [];
    this.warn();
    this.say(...renderVerdict(this.#session.nameOf(test), examined.original, this.style));
    this.list();
  }

  /** The predicates of the latest run that have this text. */
  list(text = ''): void {
    const all = this.evaluations().filter(({ predicate }) => `${predicate.name} ${predicate.text}`.includes(text));
    if (all.length === 0)
      this.say(text === '' ? 'The run evaluated no predicate.' : 'No predicate that ran has that text.');
    else this.say(...renderPredicates(all, (name) => this.names.indexOf(name) + 1, this.colors));
  }
}
