// Predicates as the user names them: `FILE:LINE[:COLUMN][#N]`.
import { pairPredicates } from '../../instrument/component-predicates.ts';
import { parse, type Parsed } from '../../instrument/parse.ts';
import { predicatesIn, type Predicate } from '../../instrument/predicates.ts';
import { fileOnDisk } from '../../support/file-kinds.ts';
import { existingFile } from '../../support/paths.ts';
import { demand, refuse } from '../../support/problem.ts';
import { nameFrom, readSource } from '../../support/source-files.ts';
import { isSameSpan } from '../../trace/spans.ts';
import type { Located } from '../../trace/trace.ts';

export interface NamedPredicate extends Predicate {
  file: string;
  line: number;
  column: number;
  text: string;
  /** What names it and no other: `FILE:LINE:COLUMN`. */
  name: string;
}

export interface Chosen {
  predicate: NamedPredicate;
  /** Without these: every instance. */
  instances?: number[];
  /** Whether they are counted outside the test. */
  isSetUp: boolean;
}

const NAME = /^(.+?):(\d+)(?::(\d+))?(?:#(setup:)?(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*))?$/;
const MOST_INSTANCES = 1000;

function numbersIn(list: string): number[] {
  return list.split(',').flatMap((range) => {
    const [from, to = from] = range.split('-').map(Number);
    const help = `Instances count from 1, and a range has up to ${MOST_INSTANCES}. Without \`#\`, all are meant.`;
    demand(from >= 1 && to >= from && to - from < MOST_INSTANCES, `\`#${range}\` names no instances`, help);
    return Array.from({ length: to - from + 1 }, (_, i) => from + i);
  });
}

export class Predicates {
  readonly #cwd: string;
  readonly #files = new Map<string, { parsed: Parsed; all: NamedPredicate[] }>();
  readonly #pairs = new Map<string, ReturnType<typeof pairPredicates>>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  #in(file: string, text: () => string): { parsed: Parsed; all: NamedPredicate[] } {
    if (this.#files.has(file)) return this.#files.get(file)!;
    const parsed = parse(file, text());
    const { lines } = parsed;
    const all = predicatesIn(parsed).map((predicate, i, others) => {
      // In `if (a ? b : c)` two start together, and the inner one goes by its `?`.
      const unique = others[i - 1]?.at === predicate.at ? predicate.operator! : predicate.at;
      return {
        ...{ ...predicate, file, line: lines.lineOf(predicate.at), column: lines.columnOf(predicate.at) },
        text: parsed.text.slice(...predicate.span).replace(/\s+/g, ' '),
        name: `${file}:${lines.lineOf(unique)}:${lines.columnOf(unique)}`,
      };
    });
    return this.#files.set(file, { parsed, all }).get(file)!;
  }

  /** The predicate of a site, in the file that ran. */
  of(located: Located): NamedPredicate {
    const { site, file } = located.asRun ?? located;
    const asRun = this.#in(file.path, () => file.source.text).all.find(({ span }) => isSameSpan(span, site.span))!;
    if (fileOnDisk(file.path) === file.path || located.site.isMadeUp) return asRun;
    const { line, column, text, name } = this.#inComponent(located) ?? {};
    return name === undefined ? asRun : { ...asRun, line: line!, column: column!, text: text!, name };
  }

  /** Nothing for a predicate that is not in the component's script. */
  #inComponent({ file, asRun }: Located): NamedPredicate | undefined {
    const compiled = asRun!.file.source;
    if (!this.#pairs.has(compiled.path)) this.#pairs.set(compiled.path, pairPredicates(this.#cwd, compiled));
    const pair = this.#pairs.get(compiled.path)!.find((each) => isSameSpan(each.asRun, asRun!.site.span));
    return pair && this.#in(file.path, () => file.source.text).all.find(({ span }) => isSameSpan(span, pair.written));
  }

  /** Without a column, the test of the line's `if`, loop or `case` is meant, or else its only predicate. The path starts at `from`. */
  choose(text: string, from = this.#cwd): Chosen {
    const [, given, line, column, setUp, instances] = NAME.exec(text.trim()) ?? [];
    demand(
      given !== undefined,
      `\`${text}\` does not name a predicate`,
      'Write FILE:LINE[:COLUMN][#N], as in `grade.js:6#3`.',
    );
    const path = existingFile(from, given);
    const file = nameFrom(this.#cwd, path);
    const { parsed, all } = this.#in(file, () => readSource(path));
    const onLine = all.filter(
      (each) => each.line === Number(line) || parsed.lines.lineOf(each.span[0]) === Number(line),
    );
    const outer = onLine.filter(({ sides }) => sides === undefined);
    const named = all.filter(({ name }) => name === `${file}:${Number(line)}:${Number(column)}`);
    const found = column !== undefined ? named : outer.length > 0 ? outer : onLine;
    if (found.length === 1)
      return { predicate: found[0], instances: instances ? numbersIn(instances) : undefined, isSetUp: !!setUp };

    const distance = (each: NamedPredicate): number => Math.abs(each.line - Number(line));
    const offered = onLine.length > 0 ? onLine : all.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
    const choices = offered.slice(0, 6).map((each) => `${each.name} for \`${each.text.slice(0, 40)}\``);
    refuse(
      'no-such-predicate',
      found.length > 1
        ? `Line ${line} has ${onLine.length} predicates`
        : `There is no predicate at ${text.replace(/#[^#]*$/, '')}`,
      choices.length > 0
        ? `Write ${choices.join(', or ')}.`
        : 'The file has no `if`, loop test, `?:`, `case`, `&&`, `||` or `??`.',
      { file, line: Number(line), text: parsed.lines.textOf(Number(line)) },
    );
  }
}
