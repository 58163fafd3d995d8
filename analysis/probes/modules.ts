// Origins across modules. An import is a live view of a variable in another file, found by that file's path.
import { Boundary, THREADS, type Origin, type StepId } from '../../trace/format.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import { extraOf, findShadow, makeSpecial, normalKey, shadowOf } from '../heap/shadow.ts';
import { assign, originOf } from '../heap/slots.ts';
import { host } from '../host.ts';
import { append, hasOwn, indexOf, is, isObject, peekOwn, SafeMap } from '../intrinsics.ts';
import { noteLoading } from '../record/redaction.ts';
import { guess, join } from '../record/steps.ts';

interface Exports {
  /** For each name, a function that gives its origin, or the path and name that it is passed on from. */
  names: Record<string, (() => Origin) | [path: string, name: string]>;
  /** The files of `export *`. */
  stars: string[];
}

const esModules = new SafeMap<string, Exports>();
const commonModules = new SafeMap<string, object>();
const commonList: object[] = [];
const DEEPEST_REEXPORT = 32;

export function exporting(path: string, names: Exports['names'], stars: string[]): void {
  noteLoading();
  esModules.set(path, { names, stars });
}

export function commonModule(path: string, module: unknown): void {
  noteLoading();
  if (!isObject(module)) return;
  commonModules.set(path, module);
  append(commonList, module);
}

const isTraced = (path: string): boolean => esModules.has(path) || commonModules.has(path);

/** For each module that is not traced, the origin of its exports. */
const outside = new SafeMap<string, Origin | undefined>();

/** A package's exports are mostly functions, whose calls say where the slice stops. */
function isProjectFile(path: string): boolean {
  const isBuiltIn = indexOf(path, 'node:') === 0 || (indexOf(path, '/') !== 0 && indexOf(path, ':') < 0);
  return !isBuiltIn && indexOf(path, 'node_modules') < 0;
}

function untraced(path: string, name: string): Origin | undefined {
  if (path === THREADS) return originOf(host.loadedBuiltin('worker_threads'), name);
  if (!outside.has(path)) outside.set(path, isProjectFile(path) ? guess(Boundary.Module, 0) : undefined);
  return outside.get(path);
}

/** A worker's `workerData` comes from the thread that started it. */
export function markWorkerData(): void {
  const threads = host.loadedBuiltin('worker_threads');
  const value = peekOwn(threads, 'workerData');
  if (value !== undefined && value !== null) assign(threads as object, 'workerData', guess(Boundary.Thread, 0), value);
}

function find(path: string, name: string, depth: number): Origin | undefined {
  const exports = esModules.get(path);
  if (exports === undefined) {
    const module = commonModules.get(path);
    if (module === undefined) return untraced(path, name);
    const whole = originOf(module, 'exports');
    return name === 'default' ? whole : join(whole, originOf(peekOwn(module, 'exports'), normalKey(name))) || undefined;
  }
  if (depth > DEEPEST_REEXPORT) return undefined;
  if (hasOwn(exports.names, name)) {
    const entry = exports.names[name];
    return typeof entry === 'function' ? entry() : find(entry[0], entry[1], depth + 1);
  }
  for (let i = 0; i < exports.stars.length; i++) {
    const origin = isTraced(exports.stars[i]) ? find(exports.stars[i], name, depth + 1) : undefined;
    if (origin !== undefined) return origin;
  }
  return undefined;
}

export function imported(path: string, name: string): Origin {
  return find(path, name, 0)! | 0;
}

/** Makes reads from `object` lead to the exports of the file at `path`. */
export function namespace<T>(object: T, path: string): T {
  if (!isObject(object) || !(isTraced(path) || isProjectFile(path) || path === THREADS)) return object;
  const shadow = shadowOf(object);
  if (shadow.special) return object;
  makeSpecial(shadow);
  extraOf(shadow).forwarder = { originOf: (key) => (typeof key === 'symbol' ? 0 : imported(path, `${key}`)) };
  return object;
}

export function required(exports: unknown, path: string): void {
  if (esModules.has(path)) namespace(exports, path);
}

export function importing<T>(promise: T, step: StepId, path: string): T {
  const cell = new Cell(step);
  cell.fill = (object) => (noteLoading(), namespace(object, path), 0);
  attachCell(promise, cell);
  return promise;
}

/** The write to `module.exports` behind a result of `require`. */
export function originOfExports(exports: unknown, specifier: unknown): Origin {
  for (let i = commonList.length - 1; i >= 0; i--) {
    if (is(peekOwn(commonList[i], 'exports'), exports)) return originOf(commonList[i], 'exports');
  }
  // The namespace of a traced ES module has a forwarder.
  if (isObject(exports) && findShadow(exports)?.extra?.forwarder !== undefined) return 0;
  const isOwn = typeof specifier === 'string' && (specifier[0] === '.' || isProjectFile(specifier));
  return isOwn ? guess(Boundary.Module, 0) : 0;
}
