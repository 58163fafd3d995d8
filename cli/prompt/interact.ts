// `switch --interactive`: reads commands, and runs each on the experiment.
import { withSession, type Session, type SwitchOptions } from '../../predswitch/session.ts';
import { catchSignals, interruption } from '../../runners/endings/interruption.ts';
import { nearest } from '../../support/nearest.ts';
import { demand, WhysliceError } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import { note, tell } from '../console.ts';
import { COMMANDS, farewell } from './commands.ts';
import { Lines } from './lines.ts';
import { Prompt } from './prompt.ts';

const ALIASES: Record<string, string> = { ls: 'list', exit: 'quit', q: 'quit', '?': 'help' };

function complete({ experiment, names }: Prompt, line: string): [string[], string] {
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
      experiment.session.survey.tests.map(({ name }) => name),
      words.join(' '),
    );
  if (last.includes('=')) return matching(['true', 'false'], last.slice(last.indexOf('=') + 1));
  const files = experiment.recording.trace.files.map(({ path }) => `${path}:`);
  return matching(command === 'slice' || command === 'why' ? files : names, last);
}

/** False if the line was refused. */
async function execute(prompt: Prompt, line: string): Promise<boolean> {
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
    await COMMANDS[name].run(prompt, rest);
    return true;
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    tell(error.problem, 'error');
    return false;
  }
}

async function converse(session: Session): Promise<void> {
  const { lanes } = session.engine;
  const [test = session.tests[0], ...others] = session.failing;
  demand(!session.engine.isInterrupted, 'The run was interrupted', 'Start it again.');
  demand(test !== undefined, 'No test ran', 'Check that the command finds its tests.');
  const prompt = new Prompt(session);
  await prompt.examine(test);
  if (others.length > 0) prompt.say(`\`test\` lists ${plural(others.length, 'more failing test')}.`);
  if (session.forces.length > 0 && (await prompt.experiment.add(session.forces))) await COMMANDS.run.run(prompt, '');
  prompt.say(prompt.colors.dim('Try `show 1`, `flip 1#1` or `search`. `help` lists the commands.'));

  const lines = (prompt.lines = new Lines((line) => complete(prompt, line)));
  // At a terminal, Ctrl-C is a key, and stops only the command. A signal ends the prompt too.
  const leave = (): void => void ((prompt.hasQuit = true), lines.close());
  const release = catchSignals(leave);
  if (interruption() !== undefined) leave();
  try {
    for (let line; !prompt.hasQuit && (line = await lines.next('switch> ')) !== undefined;) {
      lines.onInterrupt = () => (lanes.interrupt(), lines.cancel());
      if (!(await execute(prompt, line)) && !lines.isTerminal) process.exitCode = 2;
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
