// What an adapter is. It finds its runner inside a process, and reports tests through `Scope`.
import { isComponent, isScriptFile } from '../../support/file-kinds.ts';
import { askToLoad, identity, inSandbox, orders } from '../child/client.ts';
import type { Patch } from '../child/commonjs.ts';
import { isUntransformed } from '../child/compilers.ts';
import { isInstrumented } from '../child/packages.ts';
import { active } from '../child/runtimes.ts';
import { MAIN_PROCESS_VARIABLE } from '../protocol.ts';

export interface Package {
  name: string;
  directory: string;
  major: number;
}

export interface Adapter {
  /** The package whose command starts the runner. */
  name: string;
  /** The major versions that are known to work. Others are tried all the same. */
  versions: [first: number, last: number];
  /** Runs in the process of that command before its first line, and may change its arguments. */
  prepare?(found: Package): void;
  /** Loads the runner's own code in such a process that stands by. It must not run any of the project's. */
  preload?(found: Package): unknown;
  /** Runs in every thread before its first line. */
  listen?(): void;
  patches?: Patch[];
}

/** The main process of a runner whose workers cannot be started by themselves. */
export interface MainProcess extends Partial<Package> {
  name: string;
  stream: string;
}

const inherited = JSON.parse(process.env[MAIN_PROCESS_VARIABLE] || 'null') as MainProcess | null;

export const mainProcess = (): MainProcess | undefined => inherited ?? undefined;

export function becomeMainProcess(found: Package | { name: string }): void {
  process.env[MAIN_PROCESS_VARIABLE] = JSON.stringify({ ...found, stream: identity });
}

/** The seams are private to each runner, so each is checked before it is used. */
export function hasMethods(runner: string, owner: unknown, ...names: string[]): boolean {
  const found = names.every((name) => typeof (owner as Record<string, unknown> | undefined)?.[name] === 'function');
  if (!found) noteUnrecognised(runner);
  return found;
}

export function noteUnrecognised(name: string): void {
  active().note({ type: 'runner', name, isKnown: false });
}

/** Options go before a `--`, and later ones win. */
export function addArguments(...added: string[]): void {
  const end = process.argv.indexOf('--', 2);
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...added);
}

/** The files of the tests that were asked for; nothing if all are to run. */
export const wantedFiles = (): string[] | undefined =>
  orders.only?.files.length ? orders.only.files.map(inSandbox) : undefined;

const instrumented = new Map<string, string>();

/** For a runner that loads and compiles files by itself. */
export function instrumentedText(path: string, text: string): string {
  if (!isScriptFile(path) || isComponent(path) || !isInstrumented(path)) return text;
  const key = `${path}\0${text}`;
  if (!instrumented.has(key)) {
    const loaded = askToLoad(path, 'transformer');
    // A plugin may have made the text up.
    instrumented.set(key, loaded !== null && isUntransformed(text, loaded) ? loaded.code : text);
  }
  return instrumented.get(key)!;
}
