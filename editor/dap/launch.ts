// The arguments of `launch`. They come from a file that the user has written, so each is checked.
import { statSync } from 'node:fs';
import path from 'node:path';
import type { SourceOptions } from '../../commands/source.ts';
import { demand, refuse } from '../../support/problem.ts';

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
export function optionsOf(given: LaunchArguments): SourceOptions & { cwd: string } {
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
