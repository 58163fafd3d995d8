// Options from the `whyslice` key of the working directory's package.json. They pass the same checks as flags, and a
// flag overrides them.
import { existsSync } from 'node:fs';
import { InvalidArgumentError, type Command, type Option } from 'commander';
import { isRecord } from '../support/is-record.ts';
import { nearest } from '../support/nearest.ts';
import { refuse } from '../support/problem.ts';
import { parseJson, placeAt, Reader, type InputFile } from '../support/reader.ts';
import { repeatable } from './options.ts';

const FILE = 'package.json';
const SECTION = /"whyslice"\s*:\s*\{/;
/** These take a program or a command, and have no other input to fall back on. */
const RUNNING = ['locate', 'slice', 'values', 'diff', 'switch', 'run', 'worker', 'doctor', 'dap', 'mcp', 'editor'];

const camelCased = (key: string): string => key.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
const optionNamed = ({ options }: Command, key: string): Option | undefined =>
  options.find((option) => option.attributeName() === camelCased(key));

class Config {
  readonly #input: InputFile;

  constructor(input: InputFile) {
    this.#input = input;
  }

  refuse(key: string, message: string, help: string): never {
    const { text } = this.#input;
    const place = placeAt(this.#input, text.indexOf(JSON.stringify(key), text.search(SECTION)));
    refuse('bad-config', message, help, place);
  }

  /** Each key must mean something to one of these commands. */
  check(section: Record<string, unknown>, commands: Command[], others: string[]): void {
    const known = [...others, ...commands.flatMap(({ options }) => options.map((option) => option.attributeName()))];
    for (const key of Object.keys(section).filter((each) => !known.includes(camelCased(each)))) {
      const [near] = nearest(key.replace(/^no-?/, ''), known);
      const help = near ? `Did you mean \`${near}\`?` : 'The keys are the names of the flags that `--help` lists.';
      this.refuse(key, `There is no option \`${key}\``, help);
    }
  }

  valueOf(option: Option, key: string, given: unknown): unknown {
    if (!option.required)
      return typeof given === 'boolean'
        ? given
        : this.refuse(key, `\`${key}\` takes no value`, 'Give `true` or `false`.');
    const isList = option.parseArg === repeatable || option.description.endsWith('(repeatable)');
    const values: unknown[] = isList ? [given].flat() : [given];
    if (values.some((value) => typeof value !== 'string' && typeof value !== 'number'))
      this.refuse(
        key,
        `\`${key}\` has the wrong type`,
        `Give a string or a number${isList ? ', or a list of those' : ''}.`,
      );
    try {
      return values.reduce((earlier, value) => option.parseArg?.(String(value), earlier) ?? String(value), undefined);
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      return this.refuse(key, `${JSON.stringify(given)} is no valid \`${key}\``, error.message);
    }
  }

  wordsOf(given: unknown): string[] {
    const words = typeof given === 'string' && !/["'|&;<>$*]/.test(given) ? given.trim().split(/\s+/) : given;
    if (Array.isArray(words) && words.length > 0 && words.every((word) => typeof word === 'string' && word !== ''))
      return words as string[];
    return this.refuse('command', 'No shell reads `command`', 'Give plain words, or a list such as ["npm", "test"].');
  }
}

/** To be called before the flags are read, so a repeatable flag adds to its list. Gives the command to run if none is named. */
export function applyConfig(cli: Command, subcommand: Command): string[] {
  const input = existsSync(FILE) ? new Reader(process.cwd()).read(FILE) : undefined;
  if (input === undefined || !SECTION.test(input.text)) return [];
  const { whyslice: shared } = parseJson(input, 'Mend it: JSON has no comments and no trailing commas.') as Record<
    string,
    unknown
  >;
  if (!isRecord(shared)) return [];
  const config = new Config(input);
  const commands = [...cli.commands];
  config.check(shared, commands, ['command', ...commands.map((each) => each.name())]);

  // `graph` and `diff` name both a command and a flag.
  const isSection = (key: string): boolean => commands.some((each) => each.name() === key) && isRecord(shared[key]);
  const name = subcommand.name();
  if (name in shared && !isSection(name) && commands.every((each) => !optionNamed(each, name)))
    config.refuse(name, `\`${name}\` is a command`, 'Give it an object with its options.');
  const own = isSection(name) ? (shared[name] as Record<string, unknown>) : {};
  config.check(own, [subcommand], RUNNING.includes(name) ? ['command'] : []);

  const settings = { ...Object.fromEntries(Object.entries(shared).filter(([key]) => !isSection(key))), ...own };
  for (const [key, given] of Object.entries(settings)) {
    const option = optionNamed(subcommand, key);
    if (option === undefined) continue;
    const attribute = option.attributeName();
    const isOff =
      given === false && subcommand.options.some((each) => each.negate && each.attributeName() === attribute);
    subcommand.setOptionValueWithSource(attribute, isOff ? false : config.valueOf(option, key, given), 'config');
  }
  return settings.command !== undefined && RUNNING.includes(name) ? config.wordsOf(settings.command) : [];
}
