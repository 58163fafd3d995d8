// The command line that asks a question about the same program again.
import type { SuiteOptions } from '../runners/tests/suite.ts';
import type { Criterion } from './criterion.ts';

/** For a POSIX shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function sliceCommand(
  options: SuiteOptions & { trace?: string },
  { file, line, expression }: Criterion,
  choice: string[],
): string {
  const { program, command = [] } = options;
  const flags = (['include', 'exclude', 'inputs', 'test', 'trace'] as const).flatMap((name) =>
    [options[name] ?? []].flat().flatMap((value) => [`--${name}`, value]),
  );
  const at = [file, line, expression ?? []].flat().join(':');
  const subject = program !== undefined ? [program] : command.length > 0 ? ['--', ...command] : [];
  return ['whyslice', 'slice', '--at', at, ...choice, ...flags, ...subject].map(shellWord).join(' ');
}
