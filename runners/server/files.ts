// Instruments each file of a run once, for all its processes, so that they agree on the ids of sites.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import type { Generated } from '../../analysis/hooks/format.ts';
import type { Position } from '../../analysis/host.ts';
import { compile, compileFragment } from '../../instrument/compile.ts';
import type { Locator } from '../../instrument/output.ts';
import type { ModuleKind } from '../../instrument/parse.ts';
import { digestOf } from '../../support/digest.ts';
import { compiledName, fileOnDisk, isComponent, isScriptFile, needsCompiler } from '../../support/file-kinds.ts';
import { WhysliceError, type Problem } from '../../support/problem.ts';
import { nameFrom, readSource } from '../../support/source-files.ts';
import { FIRST_GENERATED_SITE } from '../../trace/format.ts';
import { attempt } from '../cache-folder.ts';
import { packageOf, packageSelector, selector, type Loaded, type Loading, type Selection } from '../protocol.ts';
import { Cache } from './cache.ts';
import { checkNesting, checkSize, PackageBudget } from './limits.ts';
import { folding } from './modes/folding.ts';
import { declaredKind } from './module-kind.ts';
import { isTool, Packages } from './packages.ts';
import { parser, type Draft, type Instrumented, type Original, type Rewriter, type Rewriting } from './rewriter.ts';
import { Stripping } from './stripping.ts';

export interface FileOptions extends Rewriting {
  /** See `RecordingPlan`. */
  isOfCopy?: boolean;
  selection: Selection;
  directory: string;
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
  /** JavaScript by its kind of module, and the text in its own language by who asked for it. */
  outputs: Map<ModuleKind | 'transformer' | 'type-checker', Output>;
}

/** What is cached of a file. */
type Outline = Draft & Pick<File, 'kind' | 'needsCompiling' | 'isConvertible' | 'depth'>;

/** While a larger file is drafted, a process that asks for another would have to wait for seconds. */
const MOST_DRAFTED_AHEAD = 2 ** 20;

function runsAsCommonJs(text: string): boolean {
  try {
    compileFunction(text);
    return true;
  } catch {
    return false;
  }
}

const isForCompiler = (by: Loading): by is 'transformer' | 'type-checker' =>
  by === 'transformer' || by === 'type-checker';

/** TypeScript takes this only on a line of its own, above all code. */
function unchecked({ loaded, locate }: Output): Output {
  const code = `// @ts-nocheck\n${loaded.code.replace(/^#!/, '//')}`;
  return { loaded: { ...loaded, code }, locate: (line, column) => locate(Math.max(line - 1, 1), column) };
}

export class Files {
  /** Files that some process has asked for. */
  readonly loaded = new Set<string>();
  /** Those that have their sites, though no process has asked for them yet. */
  readonly foreseen = new Set<string>();
  readonly #plan: FileOptions;
  readonly #isSelected: (file: string) => boolean;
  readonly #warn: (problem: Problem) => void;
  readonly #files = new Map<string, File | undefined>();
  readonly #rewriter: Rewriter;
  /** Only in the trace mode, and only with stamps: folded code would be far too slow without. */
  readonly #packages: Packages | undefined;
  readonly #mayFold: (file: string) => boolean;
  readonly #folding: Rewriter = folding();
  readonly #budget = new PackageBudget();
  readonly #cache = new Cache();
  readonly #drafted = new Map<string, { name: string; text: string; outline: Outline }>();
  readonly #stripping = new Stripping();
  #hasCompiled = false;

  constructor(plan: FileOptions, rewriter: Rewriter, warn: (problem: Problem) => void) {
    this.#plan = plan;
    this.#isSelected = selector(plan.selection);
    this.#mayFold = packageSelector(plan.selection);
    this.#packages = plan.mode === 'trace' && !plan.isPortable ? new Packages(plan.directory) : undefined;
    this.#rewriter = rewriter;
    this.#warn = warn;
  }

  #nameOf(file: string): string {
    return nameFrom(this.#plan.cwd, file);
  }

  /** Throws what is wrong with a file that the user has named, before anything runs. */
  check(file: string): void {
    const text = readSource(file);
    if (isComponent(file)) return this.#checkComponent(file, text);
    try {
      this.#files.set(file, this.#prepare(file, text));
    } catch (error) {
      const isWatched = this.#plan.watches.some((watch) => watch.path === file);
      if (error instanceof WhysliceError && error.problem.code !== 'too-large' && (isWatched || !runsAsCommonJs(text)))
        throw error;
      if (isWatched) throw new WhysliceError(this.#failure(file, error));
    }
  }

  /** Its script is drafted only to check the criteria on it. What runs is the code that its framework makes. */
  #checkComponent(file: string, text: string): void {
    const original = { file, path: this.#nameOf(file), text };
    this.#rewriter.draft(original, parser().parse(original.path, text));
  }

  #failure(given: string, error: unknown): Problem {
    const file = fileOnDisk(given);
    const known = error instanceof WhysliceError ? error.problem : undefined;
    return {
      code: 'not-instrumented',
      message: `${this.#nameOf(file)} cannot be instrumented: ${known?.message ?? (error as Error).message}`,
      place: (file === given && known?.place) || { file: this.#nameOf(file) },
      help: `Slices cannot see inside it. ${known?.code === 'too-large' ? 'See docs/limits.md' : 'If Node runs it, this is a fault of whyslice'}; \`{ exclude }\` leaves it out.`,
    };
  }

  /** The files of packages that have been folded. */
  get folded(): string[] {
    return [...this.#files].flatMap(([file, known]) => (known?.instrumented && this.#isFolded(file) ? file : []));
  }

  #isFolded(file: string): boolean {
    return this.#packages !== undefined && this.#mayFold(file) && !this.#isSelected(fileOnDisk(file));
  }

  #rewriterOf(file: string): Rewriter | undefined {
    return this.#isSelected(fileOnDisk(file)) ? this.#rewriter : this.#isFolded(file) ? this.#folding : undefined;
  }

  #outlineOf(original: Original, rewriter: Rewriter | undefined, isAhead = false): Outline {
    const { file, text } = original;
    const declared = file === fileOnDisk(file) ? declaredKind(file) : undefined;
    const make = (): Outline => {
      const parsed = parser().parse(original.path, text, declared);
      const { kind, needsCompiling, depth } = parsed;
      const isConvertible = needsCompiling && declared !== 'module' && !parsed.needsModule;
      return { text: '', ...rewriter?.draft(original, parsed), kind, needsCompiling, isConvertible, depth };
    };
    const key = [file, original.path, declared, rewriter && [this.#plan.mode, rewriter.keyOf(original)]];
    const isCurrent = (kept: Outline): boolean => rewriter?.isCurrent?.(original, kept) ?? true;
    const [name, early] = [JSON.stringify(key), this.#drafted.get(file)];
    const isDrafted = early?.name === name && early.text === text && isCurrent(early.outline);
    const outline = isDrafted ? early.outline : this.#cache.remember(key, text, make, isCurrent);
    if (isAhead) this.#drafted.set(file, { name, text, outline });
    else this.#drafted.delete(file);
    return outline;
  }

  /** Does the slow part for a file that may be loaded later. Gives its text, unless it is to run plain or is known already. */
  draft(file: string): string | undefined {
    const rewriter = this.#rewriterOf(file);
    if (rewriter === undefined || this.#files.has(file)) return undefined;
    // Whatever is wrong with it is told if it is loaded.
    return attempt(() => {
      const text = readSource(file);
      if (text.length > MOST_DRAFTED_AHEAD || (this.#isFolded(file) && isTool(packageOf(file)!))) return undefined;
      this.#outlineOf({ file, path: this.#nameOf(file), text }, rewriter, true);
      return text;
    });
  }

  /** Gives a file of the project its sites now. The packages that it names are folded only once it is loaded. */
  foresee(file: string): void {
    if (this.#files.has(file) || !this.#isSelected(file) || isComponent(file)) return;
    attempt(() => {
      this.#files.set(file, this.#prepare(file, readSource(file), true));
      this.foreseen.add(this.#nameOf(file));
    });
  }

  #prepare(file: string, text: string, isForeseen = false): File {
    checkSize(text);
    if (this.#isFolded(file)) this.#budget.take(text);
    const [original, rewriter] = [{ file, path: this.#nameOf(file), text }, this.#rewriterOf(file)];
    if (rewriter !== undefined && !isForeseen) this.#packages?.learnFrom(fileOnDisk(file), text);
    const outline = this.#outlineOf(original, rewriter);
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
    const isOwnWork = copy !== file && !this.#plan.isOfCopy;
    if (isOwnWork && text !== (this.#files.get(file)?.text ?? (existsSync(file) && readSource(file))))
      return this.#plain(file, text, by);
    try {
      if (this.foreseen.delete(this.#nameOf(file))) this.#packages?.learnFrom(file, text);
      // A program may write a file, and load it again.
      if (!this.#files.has(file) || (this.#files.get(file)?.text ?? text) !== text) {
        this.#files.set(file, undefined).set(file, this.#prepare(file, text));
      }
      const known = this.#files.get(file);
      return known ? await this.#output(file, known, by) : await this.#plain(file, text, by);
    } catch (error) {
      // A file of another kind may be meant for some loader of the user's. A slice says by itself where it meets a plain package.
      if (isScriptFile(file) && !this.#isFolded(file)) this.#warn(this.#failure(file, error));
      return this.#plain(file, text, by);
    }
  }

  /** Instruments what a framework has made of a component, as a built file that holds its own source map. */
  async loadComponent(component: string, code: string, map: string | undefined): Promise<string | undefined> {
    if (map === undefined) {
      const hasCode = isScriptFile(component) || readSource(component).includes('<script');
      const help = 'Slices and rankings cannot see inside it. Turn on the source maps of its compiler.';
      const failure = this.#failure(component, new Error('its compiler gave no source map'));
      if (hasCode && !this.#files.has(component) && !this.#isFolded(component)) this.#warn({ ...failure, help });
      this.#files.set(component, undefined);
      return undefined;
    }
    const file = compiledName(component, digestOf(code));
    const comment = `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
    await this.include(file, code + comment);
    return this.#files.get(file)?.instrumented?.code.replace(comment, '');
  }

  /** Instruments a file that no process may have asked for yet. Only a compiled component needs `text`. */
  async include(file: string, text?: string): Promise<void> {
    if (this.loaded.has(this.#nameOf(file))) return;
    if (text === undefined || file === fileOnDisk(file)) return void (await this.load(file, 'transformer'));
    this.loaded.add(this.#nameOf(file));
    try {
      this.#files.set(file, this.#prepare(file, text));
    } catch (error) {
      if (!this.#isFolded(file)) this.#warn(this.#failure(file, error));
    }
  }

  /** A program has one compiler, so once whyslice has had to compile a file, it compiles those that follow. */
  isStrippable(file: string): boolean {
    return this.#stripping.canRun(file, this.#hasCompiled);
  }

  async #compile(file: string, code: string, format: ModuleKind | undefined): ReturnType<typeof compile> {
    this.#hasCompiled = true;
    return compile(file, code, format);
  }

  async #plain(file: string, text: string, by: Loading): Promise<Loaded | undefined> {
    if (!needsCompiler(file)) return undefined;
    const format = (by === 'analysis' ? undefined : declaredKind(file)) ?? 'commonjs';
    if (isForCompiler(by)) return { code: text, format, needsCompiling: true, original: text };
    const compiled = await compile(file, text, format).catch(() => undefined);
    return compiled && { code: compiled.code, format, needsCompiling: false, original: text };
  }

  async #output(file: string, known: File, by: Loading): Promise<Loaded> {
    const { instrumented, text, needsCompiling } = known;
    // As under tsx and ts-node, TypeScript outside a package of modules has `require` and `__dirname`.
    const format = known.isConvertible && (by !== 'import' || /\.cts$/.test(file)) ? 'commonjs' : known.kind;
    const variant = !needsCompiling ? 'transformer' : isForCompiler(by) ? by : format;
    if (!known.outputs.has(variant)) {
      const code = instrumented?.code ?? text;
      const locate: Locator = instrumented?.locate ?? ((line, column) => ({ line, column }));
      let output: Output = { loaded: { code, format, needsCompiling, original: text }, locate };
      if (variant === 'type-checker') output = unchecked(output);
      else if (variant !== 'transformer') {
        const compiled = await this.#compile(file, code, format === known.kind ? undefined : format);
        output = {
          loaded: { code: compiled.code, format, needsCompiling: false, original: text },
          locate(line, column) {
            const inInput = compiled.locate(line, column);
            return locate(inInput.line, inInput.column);
          },
        };
      }
      if (instrumented) checkNesting(output.loaded, known.depth, this.#plan.nodeOptions);
      known.outputs.set(variant, output);
    }
    return known.outputs.get(variant)!.loaded;
  }

  /** Without `hash`, the position is in the text that a compiler of the user's was given, by that one's source map. */
  locate(file: string, line: number, column: number, hash?: string): Position | 'transformed' | undefined {
    const { outputs, instrumented } = this.#files.get(file) ?? {};
    const all = [...(outputs?.values() ?? [])];
    if (all.length === 0) return undefined;
    const hashOf = (output: Output): string =>
      (output.hash ??= createHash('sha256').update(output.loaded.code).digest('hex'));
    const served = hash ? all.find((each) => hashOf(each) === hash) : all.at(-1);
    return served ? { ...served.locate(line, column), source: instrumented?.firstSite ?? 0 } : 'transformed';
  }

  /** What `toString` gives without whyslice, for a function with counters in it. */
  async originalOf(text: string): Promise<string | undefined> {
    for (const [file, known] of this.#files) {
      const original = known?.instrumented?.restore?.(text);
      if (original !== undefined) return known!.needsCompiling ? compileFragment(file, original) : original;
    }
    return undefined;
  }

  /** The code for an `eval`, or the arguments for `Function`. Throws if it has none. */
  generate(generated: Generated): string[] | undefined {
    return (generated.isFolded ? this.#folding : this.#rewriter).generate?.(generated);
  }

  siteAt(id: number): ReturnType<NonNullable<Rewriter['siteAt']>> {
    return (id < FIRST_GENERATED_SITE ? this.#folding : this.#rewriter).siteAt?.(id);
  }

  /** What `toString` gives without whyslice, for a site of a trace. */
  async textOf(id: number): Promise<string | undefined> {
    const found = this.siteAt(id);
    if (found === undefined) return undefined;
    const text = found.text.slice(...found.site.span).replace(/^static\s+(?!\()/, '');
    const file = path.resolve(this.#plan.cwd, found.path);
    return this.#files.get(file)?.needsCompiling ? compileFragment(file, text) : text;
  }
}
