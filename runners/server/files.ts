// Instruments each file of a run once, for all its processes, so that they agree on the ids of sites.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { nameFrom, readSource } from '../../analysis/source-files.ts';
import type { Position } from '../../analysis/host.ts';
import { WhysliceError, type Problem } from '../../analysis/problem.ts';
import { compile, compileFragment } from '../../instrument/compile.ts';
import type { Locator } from '../../instrument/output.ts';
import type { ModuleKind } from '../../instrument/parse.ts';
import { needsCompiler, selector, type Loaded, type Loading, type Selection } from '../protocol.ts';
import { Cache } from './cache.ts';
import { checkNesting, checkSize } from './limits.ts';
import { parser, type Draft, type Instrumented, type Rewriter, type Rewriting } from './rewriter.ts';

export interface Plan extends Rewriting {
  selection: Selection;
  /** What whyslice adds to Node's command line, if it starts Node itself. */
  nodeOptions: string[];
}

interface Output {
  loaded: Loaded;
  locate: Locator;
  /** Of the code, as V8 gives it for a script. */
  hash?: string;
}

interface File {
  text: string;
  kind: ModuleKind;
  needsCompiling: boolean;
  /** Whether a file with `import` or `export` can also run as CommonJS. */
  isConvertible: boolean;
  depth: number;
  instrumented?: Instrumented;
  outputs: Map<ModuleKind | 'uncompiled', Output>;
  served?: Output;
}

/** What is cached of a file. */
type Outline = Draft & Pick<File, 'kind' | 'needsCompiling' | 'isConvertible' | 'depth'>;

function packageType(directory: string): string | undefined {
  try {
    return (JSON.parse(readSource(path.join(directory, 'package.json'))) as { type?: string }).type;
  } catch {
    const parent = path.dirname(directory);
    return parent === directory || path.basename(directory) === 'node_modules' ? undefined : packageType(parent);
  }
}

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
  /** Files that some process has asked for. */
  readonly loaded = new Set<string>();
  readonly #plan: Plan;
  readonly #isSelected: (file: string) => boolean;
  readonly #warn: (problem: Problem) => void;
  readonly #files = new Map<string, File | undefined>();
  readonly #rewriter: Rewriter;
  readonly #cache = new Cache();

  constructor(plan: Plan, rewriter: Rewriter, warn: (problem: Problem) => void) {
    this.#plan = plan;
    this.#isSelected = selector(plan.selection);
    this.#rewriter = rewriter;
    this.#warn = warn;
  }

  #nameOf(file: string): string {
    return nameFrom(this.#plan.cwd, file);
  }

  /** Throws what is wrong with a file that the user has named, before anything runs. */
  check(file: string): void {
    const text = readSource(file);
    try {
      this.#files.set(file, this.#prepare(file, text));
    } catch (error) {
      const isWatched = this.#plan.watches.some((watch) => watch.path === file);
      if (error instanceof WhysliceError && error.problem.code !== 'too-large' && (isWatched || !runsAsCommonJs(text)))
        throw error;
      if (isWatched) throw new WhysliceError(this.#failure(file, error));
    }
  }

  #failure(file: string, error: unknown): Problem {
    const known = error instanceof WhysliceError ? error.problem : undefined;
    return {
      code: 'not-instrumented',
      message: `${this.#nameOf(file)} cannot be instrumented: ${known?.message ?? (error as Error).message}`,
      place: known?.place ?? { file: this.#nameOf(file) },
      help: `Slices cannot see inside it. ${known?.code === 'too-large' ? 'See docs/limits.md' : 'If Node runs it, this is a fault of whyslice'}; \`--exclude\` leaves it out.`,
    };
  }

  #prepare(file: string, text: string): File {
    checkSize(text);
    const declared = declaredKind(file);
    const original = { file, path: this.#nameOf(file), text };
    const rewriter = this.#isSelected(file) ? this.#rewriter : undefined;
    const make = (): Outline => {
      const parsed = parser().parse(original.path, text, declared);
      const { kind, needsCompiling, depth } = parsed;
      const isConvertible = needsCompiling && declared !== 'module' && !parsed.needsModule;
      return { text: '', ...rewriter?.draft(original, parsed), kind, needsCompiling, isConvertible, depth };
    };
    const key = [file, original.path, declared, rewriter && [this.#plan.mode, rewriter.keyOf(original)]];
    const outline = this.#cache.remember(key, text, make, (kept) => rewriter?.isCurrent?.(original, kept) ?? true);
    const { kind, needsCompiling, isConvertible, depth } = outline;
    return {
      text,
      kind,
      needsCompiling,
      isConvertible,
      depth,
      instrumented: rewriter?.adopt(original, outline),
      outputs: new Map(),
    };
  }

  /** Nothing if the file is to run as it is. `copy` is where the process has it, if that is in a sandbox. */
  async load(file: string, by: Loading, copy = file): Promise<Loaded | undefined> {
    if (by !== 'analysis') this.loaded.add(this.#nameOf(file));
    let text: string;
    try {
      text = readSource(copy);
    } catch {
      return undefined; // Node will say what is wrong
    }
    if (by === 'analysis') return this.#plain(file, text, by);
    // What a re-run has written itself is no part of the project.
    if (copy !== file && text !== (this.#files.get(file)?.text ?? (existsSync(file) && readSource(file))))
      return this.#plain(file, text, by);
    try {
      // A program may write a file, and load it again.
      if (!this.#files.has(file) || (this.#files.get(file)?.text ?? text) !== text) {
        this.#files.set(file, undefined).set(file, this.#prepare(file, text));
      }
      const known = this.#files.get(file);
      return known ? await this.#output(file, known, by) : await this.#plain(file, text, by);
    } catch (error) {
      // Whatever else is given to `require` or `import` is for some loader of the user's.
      if (/^(\.[cm]?[jt]sx?)?$/.test(path.extname(file))) this.#warn(this.#failure(file, error));
      return this.#plain(file, text, by);
    }
  }

  /** Instruments a file that no process may have asked for yet. */
  async include(file: string): Promise<void> {
    if (!this.loaded.has(this.#nameOf(file))) await this.load(file, 'transformer');
  }

  async #plain(file: string, text: string, by: Loading): Promise<Loaded | undefined> {
    if (by === 'transformer') return undefined;
    const format = (by === 'analysis' ? undefined : declaredKind(file)) ?? 'commonjs';
    const compiled = needsCompiler(file) ? await compile(file, text, format).catch(() => undefined) : undefined;
    return compiled && { code: compiled.code, format, originalLength: text.length };
  }

  async #output(file: string, known: File, by: Loading): Promise<Loaded> {
    const { instrumented, text } = known;
    // As under tsx and ts-node, TypeScript outside a package of modules has `require` and `__dirname`.
    const format = known.isConvertible && (by !== 'import' || /\.cts$/.test(file)) ? 'commonjs' : known.kind;
    const variant = by === 'transformer' ? 'uncompiled' : format;
    if (!known.outputs.has(variant)) {
      const input = instrumented?.code ?? text;
      const compiled =
        known.needsCompiling && by !== 'transformer'
          ? await compile(file, input, format === known.kind ? undefined : format)
          : undefined;
      const loaded = { code: compiled?.code ?? input, format, originalLength: text.length };
      if (instrumented) checkNesting(loaded, known.depth, this.#plan.nodeOptions);
      known.outputs.set(variant, {
        loaded,
        locate(line, column) {
          const inInput = compiled?.locate(line, column) ?? { line, column };
          return instrumented?.locate(inInput.line, inInput.column) ?? inInput;
        },
      });
    }
    return (known.served = known.outputs.get(variant)!).loaded;
  }

  locate(file: string, line: number, column: number, hash?: string): Position | 'transformed' | undefined {
    const { served, instrumented } = this.#files.get(file) ?? {};
    if (served === undefined) return undefined;
    if (hash && hash !== (served.hash ??= createHash('sha256').update(served.loaded.code).digest('hex')))
      return 'transformed';
    return { ...served.locate(line, column), source: instrumented?.firstSite ?? 0 };
  }

  /** What `toString` gives without whyslice, for a function with counters in it. */
  async originalOf(text: string): Promise<string | undefined> {
    for (const [file, known] of this.#files) {
      const original = known?.instrumented?.restore?.(text);
      if (original !== undefined) return known!.needsCompiling ? compileFragment(file, original) : original;
    }
    return undefined;
  }

  /** The same, for a site of a trace. */
  async textOf(id: number): Promise<string | undefined> {
    const found = this.#rewriter.siteAt?.(id);
    if (found === undefined) return undefined;
    const text = found.text.slice(...found.site.span).replace(/^static\s+(?!\()/, '');
    const file = path.resolve(this.#plan.cwd, found.path);
    return this.#files.get(file)?.needsCompiling ? compileFragment(file, text) : text;
  }
}
