// Instruments each file of a run once, for all its processes, so that they agree on the ids of sites.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { WhysliceError, type Problem } from '../../analysis/problem.ts';
import { FIRST_SITE, type Site, type Source } from '../../analysis/trace/format.ts';
import { compile, compileFragment } from '../../instrument/compile.ts';
import { resolveCriterion } from '../../instrument/criterion.ts';
import { instrument, type Instrumented } from '../../instrument/instrument.ts';
import type { Locator } from '../../instrument/output.ts';
import { parse, type ModuleKind, type Parsed } from '../../instrument/parse.ts';
import { Scopes } from '../../instrument/scopes.ts';
import {
  needsCompiler,
  selector,
  slashed,
  type Loaded,
  type Loading,
  type Position,
  type Selection,
} from '../protocol.ts';
import { resolveModule } from './resolve.ts';

export interface Watch {
  /** Absolute, with links resolved. */
  path: string;
  line: number;
  expression?: string;
}

export interface Plan {
  cwd: string;
  selection: Selection;
  watches: Watch[];
}

interface File {
  text: string;
  kind: ModuleKind;
  needsCompiling: boolean;
  /** Whether a file with `import` or `export` can also run as CommonJS. */
  isConvertible: boolean;
  instrumented?: Instrumented;
  outputs: Map<ModuleKind, Loaded>;
  /** For the output that was served last. */
  locate?: Locator;
}

function packageType(directory: string): string | undefined {
  try {
    return (JSON.parse(readText(path.join(directory, 'package.json'))) as { type?: string }).type;
  } catch {
    const parent = path.dirname(directory);
    return parent === directory || path.basename(directory) === 'node_modules' ? undefined : packageType(parent);
  }
}

const readText = (file: string): string => readFileSync(file, 'utf8').replace(/^\ufeff/, '');

function declaredKind(file: string): ModuleKind | undefined {
  if (/\.[cm][jt]s$/.test(file)) return file.at(-3) === 'm' ? 'module' : 'commonjs';
  return packageType(path.dirname(file)) === 'module' ? 'module' : undefined;
}

function runsAsCommonJs(text: string): boolean {
  try {
    compileFunction(text);
    return true;
  } catch {
    return false;
  }
}

export class Files {
  readonly sources: Source[] = [];
  /** Files that some process has asked for. */
  readonly loaded = new Set<string>();
  readonly #plan: Plan;
  readonly #isSelected: (file: string) => boolean;
  readonly #warn: (problem: Problem) => void;
  readonly #files = new Map<string, File | undefined>();
  #nextSite = FIRST_SITE;

  constructor(plan: Plan, warn: (problem: Problem) => void) {
    this.#plan = plan;
    this.#isSelected = selector(plan.selection);
    this.#warn = warn;
  }

  #nameOf(file: string): string {
    return slashed(path.relative(this.#plan.cwd, file));
  }

  /** Throws what is wrong with a file that the user has named, before anything runs. */
  check(file: string): void {
    const text = readText(file);
    try {
      this.#files.set(file, this.#prepare(file, text));
    } catch (error) {
      const isWatched = this.#plan.watches.some((watch) => watch.path === file);
      if (error instanceof WhysliceError && (isWatched || !runsAsCommonJs(text))) throw error;
      if (isWatched) throw new WhysliceError(this.#failure(file, error));
    }
  }

  #failure(file: string, error: unknown): Problem {
    const known = error instanceof WhysliceError ? error.problem : undefined;
    return {
      code: 'not-instrumented',
      message: `${this.#nameOf(file)} cannot be instrumented: ${known?.message ?? (error as Error).message}`,
      place: known?.place ?? { file: this.#nameOf(file) },
      help: 'Slices cannot see inside it. If Node runs it, this is a fault of whyslice; `--exclude` leaves it out.',
    };
  }

  #prepare(file: string, text: string): File {
    const declared = declaredKind(file);
    const parsed = parse(this.#nameOf(file), text, declared);
    const { kind, needsCompiling } = parsed;
    const isConvertible = needsCompiling && declared !== 'module' && !parsed.needsModule;
    const instrumented = this.#isSelected(file) ? this.#instrument(file, parsed) : undefined;
    return { text, kind, needsCompiling, isConvertible, instrumented, outputs: new Map() };
  }

  #instrument(file: string, parsed: Parsed): Instrumented {
    const scopes = new Scopes(parsed);
    const asked = [...this.#plan.watches.entries()].filter(([, watch]) => watch.path === file);
    const watches = new Map(
      asked.map(([i, { line, expression }]) => [i, resolveCriterion(parsed, () => scopes, line, expression)]),
    );
    const resolved = new Map<string, string | undefined>();
    const resolve = (specifier: string): string | undefined =>
      (resolved.has(specifier) ? resolved : resolved.set(specifier, resolveModule(specifier, file))).get(specifier);
    const instrumented = instrument(parsed, scopes, { firstSite: this.#nextSite, id: file, resolve, watches });
    this.#nextSite += Math.max(instrumented.source.sites.length, 1);
    this.sources.push(instrumented.source);
    return instrumented;
  }

  /** Nothing if the file is to run as it is. */
  async load(file: string, by: Loading): Promise<Loaded | undefined> {
    this.loaded.add(this.#nameOf(file));
    let text: string;
    try {
      text = readText(file);
    } catch {
      return undefined; // Node will say what is wrong
    }
    try {
      // A program may write a file, and load it again.
      if (!this.#files.has(file) || (this.#files.get(file)?.text ?? text) !== text) {
        this.#files.set(file, undefined).set(file, this.#prepare(file, text));
      }
      const known = this.#files.get(file);
      return known ? await this.#output(file, known, by) : await this.#plain(file, text);
    } catch (error) {
      // Whatever else is given to `require` or `import` is for some loader of the user's.
      if (/^(\.[cm]?[jt]sx?)?$/.test(path.extname(file))) this.#warn(this.#failure(file, error));
      return this.#plain(file, text);
    }
  }

  async #plain(file: string, text: string): Promise<Loaded | undefined> {
    const format = declaredKind(file) ?? 'commonjs';
    const compiled = needsCompiler(file) ? await compile(file, text, format).catch(() => undefined) : undefined;
    return compiled && { code: compiled.code, format, originalLength: text.length };
  }

  async #output(file: string, known: File, by: Loading): Promise<Loaded> {
    const { instrumented, text } = known;
    // As under tsx and ts-node, TypeScript outside a package of modules has `require` and `__dirname`.
    const format = known.isConvertible && (by !== 'import' || /\.cts$/.test(file)) ? 'commonjs' : known.kind;
    if (!known.outputs.has(format)) {
      const input = instrumented?.code ?? text;
      const compiled = known.needsCompiling
        ? await compile(file, input, format === known.kind ? undefined : format)
        : undefined;
      known.outputs.set(format, {
        code: compiled?.code ?? input,
        format,
        originalLength: text.length,
      });
      known.locate = (line, column) => {
        const inInput = compiled?.locate(line, column) ?? { line, column };
        return instrumented?.locate(inInput.line, inInput.column) ?? inInput;
      };
    }
    return known.outputs.get(format)!;
  }

  locate(file: string, line: number, column: number): Position | undefined {
    const known = this.#files.get(file);
    return known?.locate && { ...known.locate(line, column), source: known.instrumented?.source.firstSite ?? 0 };
  }

  siteAt(id: number): { source: Source; site: Site } | undefined {
    const source = this.sources.findLast(({ firstSite }) => firstSite <= id);
    const site = source?.sites[id - source.firstSite];
    return source && site && { source, site };
  }

  /** What `toString` gives without whyslice. */
  async textOf(id: number): Promise<string | undefined> {
    const found = this.siteAt(id);
    if (found === undefined) return undefined;
    const text = found.source.text.slice(...found.site.span).replace(/^static\s+(?!\()/, '');
    const file = path.resolve(this.#plan.cwd, found.source.path);
    return this.#files.get(file)?.needsCompiling ? compileFragment(file, text) : text;
  }
}
