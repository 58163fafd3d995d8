// Who turns TypeScript into JavaScript in this thread. The user's loader comes first, then Node, and whyslice last.
import fs from 'node:fs';
import { realProcess, SafeSet } from '../../analysis/intrinsics.ts';
import { matches, sliceText } from '../../support/captured.ts';
import { isScriptFile, needsCompiler } from '../../support/file-kinds.ts';
import type { Loaded, Loading } from '../protocol.ts';
import { ask, askToLoad, inProject, isSelected } from './client.ts';
import { isFoldedByNode } from './packages.ts';
import { isMocked } from './real-files.ts';

const TS_NODE = Symbol.for('ts-node.register.instance');
const { readFileSync } = fs;
const compiledHere = new SafeSet<string>();
/** An import of a file that needs a compiler, or of one whose name is worked out. */
const MAY_IMPORT_TYPESCRIPT = /\b(?:from|import)\s*\(?\s*['"][^'"\n]*\.(?:[cm]?ts|[jt]sx)['"]|\bimport\s*\(\s*[^'"\s]/;
let onNeed: (() => void) | undefined;

/** `act` is called before a file runs that is compiled here, or is the project's and may import such a one. */
export function whenCompilerIsNeeded(act: () => void): void {
  onNeed = act;
}

/** Probes defeat narrowing, so instrumented code does not pass a type check. */
function checksTypes(): boolean {
  const service = (realProcess as unknown as Record<symbol, { transpileOnly?: boolean } | undefined>)[TS_NODE];
  return service !== undefined && service.transpileOnly !== true;
}

/** Under mock-fs, a file may be missing, or have another text than on disk. */
function isAsOnDisk(path: string, loaded: Loaded): boolean {
  try {
    return isUntransformed(readFileSync(path, 'utf8'), loaded);
  } catch {
    return false;
  }
}

/** A file in its own language, instrumented if it is traced. Null if whyslice has nothing to do with it. */
export function forLoader(path: string): Loaded | null {
  if (!isSelected(path) && !isFoldedByNode(path) && !needsCompiler(path)) return null;
  const loaded = askToLoad(path, checksTypes() && isScriptFile(path) ? 'type-checker' : 'transformer');
  if (onNeed && loaded && matches(MAY_IMPORT_TYPESCRIPT, loaded.original) && isSelected(path)) onNeed();
  // The files of an analysis come compiled.
  if (loaded?.needsCompiling === false && needsCompiler(path)) compiledHere.add(path);
  return loaded === null || (isMocked() && !isAsOnDisk(path, loaded)) ? null : loaded;
}

/** For a file that nobody else will compile. */
export function compiledByWhyslice(path: string, by: Loading): Loaded | null {
  compiledHere.add(path);
  onNeed?.();
  return askToLoad(path, by);
}

/** Only the imports of these files follow TypeScript's rules. Those of others are up to whoever compiled them. */
export const wasCompiledByWhyslice = (path: string): boolean => compiledHere.has(path);

const { typescript } = process.features as { typescript?: false | 'strip' | 'transform' };

export const nodeCompiles = (path: string): boolean =>
  typescript === 'transform' || (typescript === 'strip' && ask('strippable', { path: inProject(path) }) === true);

/** Whether no loader has changed a text since it was read. */
export function isUntransformed(text: string, { code, original }: Loaded): boolean {
  const bare = text[0] === '\ufeff' ? sliceText(text, 1) : text;
  return bare === original || bare === code;
}
