// Tells a program that was written for Node's type stripping from one that needs a compiler, such as one with an enum
// or with imports that have no extension. Node runs the first. whyslice compiles the second, which Node would refuse.
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { tsconfigOf } from '../../instrument/compile.ts';
import type { Erased } from '../../instrument/erasable.ts';
import { needsCompiler } from '../../support/file-kinds.ts';
import { getOrInsert } from '../../support/maps.ts';
import { readSource } from '../../support/source-files.ts';
import { declaredKind, packageType } from './module-kind.ts';
import { isAlias, resolveModule } from './resolve.ts';
import { fromInstrument, parser } from './rewriter.ts';

/** Under this option TypeScript itself demands the word `type` on the import of one. */
const marksTypes = (file: string): boolean => tsconfigOf(file)?.config.compilerOptions?.verbatimModuleSyntax === true;

export class Stripping {
  readonly #files = new Map<string, Erased | undefined>();
  readonly #runnable = new Set<string>();

  /** Nothing if Node cannot run the file itself, whatever it imports. */
  #erase(file: string): Erased | undefined {
    try {
      const parsed = parser().parse(file, readSource(file), declaredKind(file));
      const erased = fromInstrument<typeof import('../../instrument/erasable.ts')>('erasable').erased(parsed);
      const mustBeCommonJs =
        file.endsWith('.cts') || (file.endsWith('.ts') && packageType(path.dirname(file)) === 'commonjs');
      const isOfBothKinds = parsed.kind === 'module' && (mustBeCommonJs || erased.usesCommonJs);
      return erased.isErasable && !isOfBothKinds && /\.[cm]?ts$/.test(file) ? erased : undefined;
    } catch {
      return undefined;
    }
  }

  #of(file: string): Erased | undefined {
    return getOrInsert(this.#files, file, () => this.#erase(file));
  }

  /** Node fails on the import of a name that is only a type. What a package exports is not known here. */
  #isType(name: string, specifier: string, target: string | undefined): boolean {
    if (isBuiltin(specifier)) return !(name in process.getBuiltinModule(specifier)!);
    return target === undefined || !needsCompiler(target) || !this.#of(target)?.values.includes(name);
  }

  /** With `isLate`, a file counts only if an earlier one that Node runs imports it. */
  canRun(entry: string, isLate: boolean): boolean {
    if (this.#runnable.has(entry) || isLate) return this.#runnable.has(entry);
    const reached = new Set([entry]);
    for (const file of reached) {
      const erased = this.#of(file);
      if (erased === undefined) return false;
      for (const { specifier, usedAsTypes } of erased.imports) {
        const target = resolveModule(specifier, file);
        const isInexact =
          specifier.startsWith('.') && target !== undefined && path.basename(target) !== path.basename(specifier);
        if (isInexact || isAlias(specifier, file)) return false;
        if (!marksTypes(file) && usedAsTypes.some((name) => this.#isType(name, specifier, target))) return false;
        if (target !== undefined && needsCompiler(target) && !this.#runnable.has(target)) reached.add(target);
      }
    }
    for (const file of reached) this.#runnable.add(file);
    return true;
  }
}
