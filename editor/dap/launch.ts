// From the arguments of `launch` to a recording. They come from a file that the user has written, so each is checked.
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Conversation } from '../../commands/conversation.ts';
import type { LastRecording } from '../../commands/last.ts';
import type { SourceOptions } from '../../commands/source.ts';
import { looksLikeTests } from '../../runners/tests/survey.ts';
import { workingDirectory } from '../../support/paths.ts';
import { demand, refuse, type Problem } from '../../support/problem.ts';
import { followMaps } from '../../trace/source-maps/follow.ts';
import { sentenceOf } from '../sentences.ts';
import { Debuggee } from './debuggee.ts';
import { Places, type Conventions } from './places.ts';

export interface LaunchArguments extends Omit<SourceOptions, 'stdin'> {
  /** For `program`. */
  args?: string[];
  stdin?: string;
  stopOnEntry?: boolean;
  noDebug?: boolean;
  env?: unknown;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const areTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

const CHECKS: [names: (keyof LaunchArguments)[], fits: (value: unknown) => boolean, help: string][] = [
  [['program', 'cwd', 'test', 'trace', 'stdin'], isText, 'Give a string.'],
  [['command', 'args', 'include', 'exclude'], areTexts, 'Give a list of strings, such as ["npm", "test"].'],
  [['timeout'], (value) => typeof value === 'number' && value > 0, 'Give a number of seconds.'],
];

/** `cwd` is as the client spells it, which may be through a link. */
function optionsOf(given: LaunchArguments): SourceOptions & { cwd: string } {
  for (const [names, fits, help] of CHECKS)
    for (const name of names)
      demand(given[name] === undefined || fits(given[name]), `\`${name}\` has the wrong type`, help);
  const { program, args = [], command, test, trace, include, exclude, timeout, stdin = '', env } = given;
  demand(
    Object.keys(env ?? {}).length === 0,
    'whyslice does not set `env`',
    'Set the variables in `command`, as in ["env", "TZ=UTC", "npm", "test"].',
  );
  demand(args.length === 0 || program !== undefined, '`args` needs `program`', 'Put the arguments in `command`.');
  const cwd = path.resolve(given.cwd ?? '.');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    refuse('missing-file', `There is no folder ${cwd}`, 'Give `cwd` the folder of the project.');
  const subject =
    args.length > 0 && command === undefined
      ? { command: [process.execPath, program!, ...args] }
      : { program, command };
  return { ...subject, cwd, test, trace, include, exclude, timeout, stdin };
}

const PAST_BUDGET: Problem = {
  code: 'past-value-budget',
  message: 'The run was long, so the objects and most other values of its later steps were not recorded',
  help: 'Record less of it, with `test` or `exclude`.',
};

interface Launching extends Pick<SourceOptions, 'signal' | 'onProgress'> {
  conventions: Conventions;
  /** In place of a run. */
  last?: LastRecording;
  /** Shows text in the client's console. */
  tell(category: 'stdout' | 'stderr' | 'important', text: string): void;
}

export async function launch(
  conversation: Conversation,
  args: LaunchArguments,
  { conventions, last: given, tell, ...watching }: Launching,
): Promise<Debuggee> {
  const options = optionsOf(args);
  const cwd = workingDirectory(options);
  // A launch never stands for whatever ran last.
  if ((options.program ?? options.command ?? options.trace ?? given) === undefined)
    options.command =
      conversation.testCommandIn(cwd) ??
      refuse('usage', 'There is nothing to run', 'Give `program`, `command` or `trace`.');
  // A test runner holds its tests' output back, so nothing tells when that was written.
  const isSuite = looksLikeTests(options) || options.test !== undefined;
  let stdout = '';
  const onOutput = (name: 'stdout' | 'stderr', text: string): void =>
    name === 'stdout' && !isSuite ? void (stdout += text) : tell(name, text);
  const last = given ?? (await conversation.record({ ...options, ...watching, cwd, output: 'inherit', onOutput }));

  const recording = await followMaps(last.recording, []);
  const places = new Places(recording, cwd === recording.cwd ? options.cwd : recording.cwd, conventions);
  const debuggee = new Debuggee(last, recording, places, options.trace === undefined ? stdout : undefined);
  const isPastBudget = recording.streams.some((stream) => stream.notesOf('values-end').length > 0);
  const warnings = [...recording.warnings, ...(isPastBudget ? [PAST_BUDGET] : [])];
  if (debuggee.replay.threads.length === 0) {
    if (stdout !== '') tell('stdout', stdout);
    refuse('nothing-traced', warnings.at(0)?.message ?? 'No traced code ran', warnings.at(0)?.help);
  }
  for (const warning of warnings) tell('important', `${sentenceOf(warning)}\n`);
  return debuggee;
}
