// Follows the commands of a lesson without running any, to know what each would show and of which text.
import path from 'node:path';
import { refuse } from '../../support/problem.ts';
import type { Goal, LessonStep, ProgramText } from '../../viz/html/course.ts';
import { translate, type Answered } from './goals.ts';
import { substitute } from './sed.ts';

/** A button; or that the page needs nothing for the command; or that it cannot carry it out. */
export type Outcome = { step: LessonStep; label: string } | 'needless' | 'unknown';

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const MOST_QUOTED_LINES = 3;

const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');

function labelOf(before: string, after: string): string {
  const [old, rows] = [before, after].map((text) => text.split('\n'));
  const changed = rows.flatMap((row, i) => (row === old[i] ? [] : `line ${i + 1} to \`${row.trim()}\``));
  const isBrief = old.length === rows.length && changed.length <= MOST_QUOTED_LINES;
  return `Change ${isBrief ? changed.join(' and ') : 'the program'}, and run it`;
}

export class Shell {
  /** The files that commands have written, other than edits of the program. */
  readonly written = new Set<string | undefined>();
  /** By their names in the commands. An edited copy keeps the `name` of its original, whose place it takes in the page. */
  readonly #files: Map<string, ProgramText>;
  readonly #names: string[];
  /** The last command, if that was one of whyslice's that a page can carry out. */
  #before: (Answered & LessonStep) | undefined;

  constructor(files: ProgramText[]) {
    this.#files = new Map(files.map(({ name, text }) => [name, { name, text }]));
    this.#names = [...this.#files.keys()];
  }

  #fileNamed(name: string): ProgramText {
    return (
      this.#files.get(path.posix.basename(name)) ??
      refuse('missing-file', `The lesson's program has no file ${name}`, `It has ${this.#names.join(', ')}.`)
    );
  }

  #stepOf(goal: Goal, named: ProgramText[]): LessonStep {
    const files = this.#names.map((name) => named.find((each) => each.name === name) ?? this.#files.get(name)!);
    return { files, goal };
  }

  /** As `sed SCRIPT FILE > COPY`, maybe with `&& mv COPY FILE`; or as `sed -i SCRIPT FILE`. */
  #sed(words: string[]): Outcome {
    const isInPlace = words[0] === '-i';
    const [script, name, ...rest] = words.slice(isInPlace ? 1 : 0);
    const isMoved = rest.join(' ') === `> ${rest[1]} && mv ${rest[1]} ${name}`;
    const isCopied = rest.length === 2 && rest[0] === '>';
    if (name === undefined || (isInPlace ? rest.length > 0 : !isMoved && !isCopied)) return 'unknown';
    const original = this.#fileNamed(name);
    const text = substitute(script, original.text);
    if (text === undefined) return 'unknown';
    if (text === original.text)
      refuse('usage', `\`${script}\` changes nothing in ${name}`, 'Compare its pattern with the program.');
    const edited = { name: original.name, text };
    this.#files.set(path.posix.basename(isCopied ? rest[1] : name), edited);
    return { step: this.#stepOf({ view: 'run' }, [edited]), label: labelOf(original.text, text) };
  }

  #whyslice(words: string[], output: string): Outcome {
    const named = words[0] === 'why' ? [...(this.#before?.files ?? [])] : [];
    const fileNamed = (name: string): ProgramText => named[named.push(this.#fileNamed(name)) - 1];
    const translation = translate(words, fileNamed, this.#before);
    this.#before = undefined;
    if (translation === undefined) return 'unknown';
    for (const name of translation.written ?? []) this.written.add(name);
    const step = this.#stepOf(translation.goal, named);
    this.#before = { ...step, output };
    return { step, label: translation.label };
  }

  /** `output` is what the lesson quotes. Throws a WhysliceError if the command does not fit the program. */
  follow(command: string, output: string): Outcome {
    const plain = command.replace(/\s*(?:2?>\s*\/dev\/null|2>&1)/g, '');
    const [program, ...words] = (plain.match(WORD) ?? []).map(unquoted);
    const isKnown = (name: string): boolean => this.#files.has(path.posix.basename(name)) || this.written.has(name);
    if (program === 'cd' && words.length === 1) return 'needless';
    if (program === 'cat') return words.every((word) => word === '-n' || isKnown(word)) ? 'needless' : 'unknown';
    if (program === 'sed') return this.#sed(words);
    return program === 'whyslice' && !words.some((word) => /^(\||&&|>|<)$/.test(word))
      ? this.#whyslice(words, output)
      : 'unknown';
  }
}
