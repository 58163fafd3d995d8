// The commands of the prompt.
import type { Chooser, EvaluatedInstance } from '../../predswitch/experiment.ts';
import { textOf, type UserForce } from '../../predswitch/forces.ts';
import { searchIn, SECONDS } from '../../predswitch/switch.ts';
import { Budget } from '../../runners/rerun/budget.ts';
import { parseCriterion, type Criterion } from '../../slicer/criteria/criterion.ts';
import type { Chosen } from '../../slicer/criteria/named-predicates.ts';
import type { Start } from '../../slicer/criteria/start.ts';
import { ask, type Question } from '../../slicer/question.ts';
import { existingFile } from '../../support/paths.ts';
import { demand } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import { testsNamed } from '../../trace/tests/names.ts';
import { instanceName, renderInstances } from '../../viz/instances.ts';
import { printable } from '../../viz/printable.ts';
import { flagsOf, renderForced, renderSearch } from '../../viz/switch.ts';
import { renderText } from '../../viz/terminal.ts';
import type { Prompt } from './prompt.ts';

export interface PromptCommand {
  operands: string;
  about: string;
  run(prompt: Prompt, rest: string): void | Promise<void>;
}

const REPEAT = 'To repeat it:';

/** A name with spaces goes in quotes. */
const wordsOf = (text: string): string[] =>
  (text.replace(/\s*=\s*/g, '=').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

function chosenIn(prompt: Prompt, rest: string): Chosen[] {
  demand(rest !== '', 'No predicate was named', '`list` shows their numbers.');
  return wordsOf(rest).map((word) => prompt.choose(word));
}

function evaluationsOf({ experiment }: Prompt, { predicate, instances, isSetUp }: Chosen): EvaluatedInstance[] {
  const all = experiment.evaluations(predicate);
  const own = all.filter(
    (each) => instances === undefined || (each.isSetUp === isSetUp && instances.includes(each.number)),
  );
  const help =
    all.length > 0
      ? `Its last is ${instanceName(all.at(-1)!)}.`
      : `\`why ${predicate.file}:${predicate.line}\` says why.`;
  demand(own.length > 0, `\`${predicate.text}\` had no such evaluation in the latest run`, help);
  return own;
}

function showFlags(prompt: Prompt): void {
  const { session, examined, userForces } = prompt.experiment;
  if (userForces.length === 0) return prompt.say('Nothing is forced.');
  const seed = session.options.seed === undefined ? '' : ` --seed ${session.options.seed}`;
  prompt.say(`${REPEAT} ${prompt.colors.cyan(flagsOf(session.nameOf(examined.test), userForces.map(textOf)) + seed)}`);
}

function report(prompt: Prompt, hasRun = true): void {
  if (!hasRun) return prompt.say('Interrupted; the forces are as they were.');
  prompt.say(renderForced(prompt.experiment.report, prompt.style).trimEnd());
  prompt.warn();
  showFlags(prompt);
}

function flips(prompt: Prompt, chosen: Chosen): UserForce[] {
  const own = evaluationsOf(prompt, chosen);
  demand(
    chosen.instances !== undefined || own.length === 1,
    `It was evaluated ${own.length} times`,
    'Say which to flip, as in `#2` or `#1,3`; or force them all with `=true` or `=false`.',
  );
  return own.map(({ outcome, number, isSetUp }) => {
    demand(outcome !== undefined, 'The run was too long to keep that outcome', 'Use `force`.');
    return { predicate: chosen.predicate, instances: [number], isSetUp, outcome: !outcome };
  });
}

function asking(prompt: Prompt): Chooser {
  return async (paused) => {
    const { name, text } = paused.predicate;
    prompt.say(
      prompt.colors.bold(
        printable(`Paused at ${name}${instanceName(paused)}: \`${text}\` is ${paused.describe() ?? paused.outcome}`),
      ),
    );
    for (;;) {
      const answer = (await prompt.lines.next('true, false, Enter to keep it, or continue? '))?.trim().toLowerCase();
      if (answer === '') return 'keep';
      if (answer === undefined || 'continue'.startsWith(answer)) return 'resume';
      if ('true'.startsWith(answer) || 'false'.startsWith(answer)) return answer[0] === 't';
    }
  };
}

function lineIn({ experiment }: Prompt, text: string): Criterion {
  demand(text !== '', 'No line was named', 'Write, say, `why grade.js:7`.');
  const criterion = parseCriterion(text.replace(/^(["'])(.*)\1$/, '$2'));
  const { cwd } = experiment.session;
  const file = nameFrom(cwd, existingFile(cwd, criterion.file));
  const isLoaded = experiment.recording.fileNamed(file) !== undefined;
  demand(isLoaded, `The latest run never loaded ${file}`, '`list` shows what it ran.');
  return { ...criterion, file };
}

const sliceFrom = (start: Start): Question => ({ kind: 'plain', starts: [start] });

function questionIn(prompt: Prompt, rest: string): Question {
  const { failure, userForces } = prompt.experiment;
  if (/^\d+(#|$)|#[\w:,-]+$/.test(rest)) return sliceFrom({ kind: 'predicate', chosen: prompt.choose(rest) });
  if (rest !== '') return sliceFrom({ kind: 'line', ...lineIn(prompt, rest) });
  if (failure !== undefined) return sliceFrom(failure);
  const chosen = userForces.at(-1);
  demand(
    chosen !== undefined,
    'There is no failure to slice from',
    'Name a value, as in `slice app.js:7:total`, or a predicate.',
  );
  return { kind: 'plain', starts: [{ kind: 'predicate', chosen }], direction: 'both', dependences: 'relevant' };
}

function showSlice(prompt: Prompt, question: Question): void {
  const { slicing } = ask(prompt.experiment.recording, question);
  prompt.say(renderText(slicing.data, slicing.explain(), prompt.style).trimEnd());
}

export const COMMANDS: Record<string, PromptCommand> = {
  list: {
    operands: '[TEXT]',
    about: 'the predicates of the latest run, with their outcomes; forced ones are in brackets',
    run: (prompt, text) => prompt.list(text),
  },
  show: {
    operands: 'PREDICATE',
    about: 'each of its instances, with the operands',
    run(prompt, rest) {
      for (const chosen of chosenIn(prompt, rest)) {
        const own = evaluationsOf(prompt, chosen);
        prompt.say(
          printable(`\`${chosen.predicate.text}\` at ${chosen.predicate.name}`),
          ...renderInstances(own, prompt.colors),
        );
      }
    },
  },
  force: {
    operands: 'PREDICATE=true|false…',
    about: 'add forces, and run again',
    async run(prompt, rest) {
      demand(
        rest !== '',
        'There is nothing to force',
        'Write, say, `force 2#3=true`, or `force 2=false` for all its instances.',
      );
      report(
        prompt,
        await prompt.experiment.add(
          wordsOf(rest.replace(/[\s=]+(true|false)(?=\s|$)/gi, '=$1')).map((word) => prompt.force(word)),
        ),
      );
    },
  },
  flip: {
    operands: 'PREDICATE…',
    about: 'force the other outcome of these instances, and run again',
    run: async (prompt, rest) =>
      report(prompt, await prompt.experiment.add(chosenIn(prompt, rest).flatMap((each) => flips(prompt, each)))),
  },
  pause: {
    operands: 'PREDICATE…',
    about: 'run live, and stop at these to ask which way to go',
    async run(prompt, rest) {
      const { experiment } = prompt;
      // A test runner's output would bury the questions.
      const echo = (text: string): void => void (experiment.examined.test.key === '' && process.stderr.write(text));
      const decided = await experiment.pause(chosenIn(prompt, rest), asking(prompt), echo);
      if (experiment.session.engine.isInterrupted) report(prompt, false);
      else if (decided.length === 0) prompt.say('No outcome was changed.');
      else report(prompt, await experiment.add(decided));
    },
  },
  undo: {
    operands: '',
    about: 'take the last change back',
    async run(prompt) {
      if (!prompt.experiment.canUndo) return prompt.say('There is nothing to undo.');
      await prompt.experiment.undo();
      report(prompt);
    },
  },
  reset: {
    operands: '',
    about: 'drop all forces',
    run: async (prompt) => report(prompt, await prompt.experiment.become([])),
  },
  run: {
    operands: '',
    about: 'run again, and show the whole output',
    async run(prompt) {
      const { experiment } = prompt;
      const hasRun = await experiment.refresh();
      if (hasRun) prompt.say(...experiment.observation.rerun.finished.tail.trimEnd().split(/\r?\n/).map(printable));
      report(prompt, hasRun);
    },
  },
  slice: {
    operands: '[FILE:LINE[:EXPR] | PREDICATE]',
    about: 'slice the latest run; by default from its failure, else both ways from the last force',
    run: (prompt, rest) => showSlice(prompt, questionIn(prompt, rest)),
  },
  why: {
    operands: 'FILE:LINE',
    about: 'why this line did not run in the latest run',
    run: (prompt, rest) => showSlice(prompt, sliceFrom({ kind: 'why-not', ...lineIn(prompt, rest) })),
  },
  search: {
    operands: '[all]',
    about: 'search the unforced run for a critical predicate, or for all',
    async run(prompt, rest) {
      const { session, examined } = prompt.experiment;
      const { budget = SECONDS, maxRuns, order = 'distance' } = session.options;
      demand(
        examined.original!.outcome !== 'passed',
        'Nothing fails, so nothing is critical',
        'Try `force` or `flip`.',
      );
      const { searched, explained } = await searchIn(session, examined, new Budget(budget, maxRuns), rest === 'all');
      prompt.say(renderSearch([searched], explained, order, prompt.style).trimEnd().replace('`--all`', '`search all`'));
    },
  },
  flags: { operands: '', about: 'the flags that repeat the latest run', run: showFlags },
  test: {
    operands: '[NAME]',
    about: 'go to another test; without a name, list those that fail',
    async run(prompt, name) {
      const { session } = prompt.experiment;
      if (name !== '') return prompt.examine(testsNamed(session.survey.tests, wordsOf(name).join(' '))[0]);
      demand(!session.survey.isWhole, 'This is a program, and has no tests', 'Start the prompt with `-- npm test`.');
      prompt.say(
        ...(session.failing.length > 0 ? session.failing.map((test) => printable(test.name)) : ['No test fails.']),
      );
    },
  },
  help: {
    operands: '',
    about: 'this list',
    run(prompt) {
      const all = Object.entries(COMMANDS).map(([name, { operands, about }]) => [`${name} ${operands}`, about]);
      const width = Math.max(...all.map(([usage]) => usage.length));
      prompt.say(
        ...all.map(([usage, about]) => `  ${prompt.colors.bold(usage.padEnd(width))}  ${about}`),
        'A PREDICATE is its number in the list, or FILE:LINE[:COLUMN]. Add #2, #1,3 or #2-5 for some of its instances.',
        'Tab completes, and the up arrow brings back earlier lines.',
      );
    },
  },
  quit: { operands: '', about: 'leave; so does Ctrl-D', run: (prompt) => void (prompt.hasQuit = true) },
};

export function farewell(prompt: Prompt): void {
  if (prompt.experiment.userForces.length > 0 && !prompt.lastRow.startsWith(REPEAT)) showFlags(prompt);
}
