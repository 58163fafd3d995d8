// `switch --interactive`: reads commands, and runs each on the experiment.
import picocolors from 'picocolors';
import { Experiment, type EvaluatedInstance } from '../../predswitch/experiment.ts';
import { parseForce, type Choice } from '../../predswitch/forces.ts';
import { withSession, type Session, type SwitchOptions } from '../../predswitch/session.ts';
import { catchSignals, interruption } from '../../runners/endings/interruption.ts';
import type { Chosen } from '../../slicer/criteria/named-predicates.ts';
import { nearest } from '../../support/nearest.ts';
import { demand, WhysliceError } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Colors, TextOptions } from '../../viz/style.ts';
import { renderVerdict } from '../../viz/switch.ts';
import { note, tell, wantsColor } from '../console.ts';
import { COMMANDS, farewell } from './commands.ts';
import { Lines } from './lines.ts';

const ALIASES: Record<string, string> = { ls: 'list', exit: 'quit', q: 'quit', '?': 'help' };

export class Prompt {
  experiment!: Experiment;
  lines!: Lines;
  hasQuit = false;
  lastRow = '';
  readonly colors: Colors = picocolors.createColors(wantsColor(process.stdout));
  readonly #session: Session;
  /** The predicates that have been listed. Each keeps its number, whatever later runs do. */
  #names: string[] = [];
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
    this.#names = [...new Set([...this.#names, ...predicates.map(({ name }) => name)])];
    return all;
  }

  numberOf(name: string): number {
    return this.#names.indexOf(name) + 1;
  }

  #spelledOut(word: string): string {
    return word.replace(/^\d+(?=$|[#=])/, (number) => {
      if (Number(number) > this.#names.length) this.evaluations();
      const name = this.#names[Number(number) - 1];
      demand(name !== undefined, `There is no predicate ${number}`, '`list` shows their numbers.');
      return name;
    });
  }

  choose(word: string): Chosen {
    return this.#session.predicates.choose(this.#spelledOut(word));
  }

  force(word: string): Choice {
    return parseForce(this.#session.predicates, this.#spelledOut(word));
  }

  async examine(test: Test): Promise<void> {
    const examined = await this.#session.examine(test);
    demand(!this.#session.engine.isInterrupted, 'The run was interrupted', 'Start it again.');
    if (examined.original === undefined) throw new WhysliceError(this.#session.flaky(test));
    this.experiment = new Experiment(this.#session, examined);
    this.#names = [];
    this.warn();
    this.say(...renderVerdict(this.#session.nameOf(test), examined.original, this.style));
    await COMMANDS.list.run(this, '');
  }

  complete(line: string): [string[], string] {
    const [command, ...words] = line.trimStart().split(' ');
    const last = words.at(-1);
    const matching = (choices: string[], start: string): [string[], string] => [
      choices.filter((each) => each.startsWith(start)),
      start,
    ];
    if (last === undefined)
      return matching(
        Object.keys(COMMANDS).map((name) => `${name} `),
        command,
      );
    if (command === 'test')
      return matching(
        this.#session.survey.tests.map(({ name }) => name),
        words.join(' '),
      );
    if (last.includes('=')) return matching(['true', 'false'], last.slice(last.indexOf('=') + 1));
    const files = this.experiment.recording.trace.files.map(({ path }) => `${path}:`);
    return matching(command === 'slice' || command === 'why' ? files : this.#names, last);
  }

  /** False if the line was refused. */
  async execute(line: string): Promise<boolean> {
    const [, word, rest] = /^\s*(\S*)\s*(.*?)\s*$/s.exec(line)!;
    if (word === '' || word.startsWith('#')) return true;
    const name = Object.hasOwn(ALIASES, word) ? ALIASES[word] : word;
    try {
      const [near] = nearest(name, Object.keys(COMMANDS));
      demand(
        Object.hasOwn(COMMANDS, name),
        `There is no command \`${word}\``,
        near ? `Did you mean \`${near}\`?` : '`help` lists them.',
      );
      await COMMANDS[name].run(this, rest);
      return true;
    } catch (error) {
      if (!(error instanceof WhysliceError)) throw error;
      tell(error.problem, 'error');
      return false;
    }
  }
}

async function converse(session: Session): Promise<void> {
  const given = [session.options.force ?? []].flat().map((text) => parseForce(session.predicates, text));
  await session.start();
  const { lanes } = session.engine;
  const [test = session.tests[0], ...others] = session.failing;
  demand(!session.engine.isInterrupted, 'The run was interrupted', 'Start it again.');
  demand(test !== undefined, 'No test ran', 'Check that the command finds its tests.');
  const prompt = new Prompt(session);
  await prompt.examine(test);
  if (others.length > 0) prompt.say(`\`test\` lists ${plural(others.length, 'more failing test')}.`);
  if (given.length > 0 && (await prompt.experiment.add(given))) await COMMANDS.run.run(prompt, '');
  prompt.say(prompt.colors.dim('Try `show 1`, `flip 1#1` or `search`. `help` lists the commands.'));

  const lines = (prompt.lines = new Lines((line) => prompt.complete(line)));
  // At a terminal, Ctrl-C is a key, and stops only the command. A signal ends the prompt too.
  const leave = (): void => void ((prompt.hasQuit = true), lines.close());
  const release = catchSignals(leave);
  if (interruption() !== undefined) leave();
  try {
    for (let line; !prompt.hasQuit && (line = await lines.next('switch> ')) !== undefined;) {
      lines.onInterrupt = () => (lanes.interrupt(), lines.cancel());
      if (!(await prompt.execute(line)) && !lines.isTerminal) process.exitCode = 2;
      lines.onInterrupt = undefined;
      lanes.resume();
    }
    farewell(prompt);
  } finally {
    release();
    lines.close();
    process.stdin.destroy();
  }
}

export const interact = (options: SwitchOptions): Promise<void> =>
  withSession({ ...options, output: 'ignore', onNotice: note }, converse, true);
