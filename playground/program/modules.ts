// Loads the program's files. ES modules are left to the browser, so that they bind and wait as the language says.
import { apply, parseJson, replace, SafeMap, type AnyFunction } from '../../analysis/intrinsics.ts';
import { FOLDER, IMPORT, type Import, type Script } from '../messages.ts';
import { order, tell } from './client.ts';
import { hold } from './loop.ts';
import { builtIns } from './process.ts';
import { active } from './runtimes.ts';
import { byUrl, nameInStacks, positionIn, scripts, WRAPPER } from './scripts.ts';

/** What `IMPORT` names. build.js declares it outside the bundle, where the program's code can reach it. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars
declare let $$wimp: unknown;

const [SafeBlob, { createObjectURL }] = [Blob, URL];
const loadScript = (self as unknown as { importScripts: AnyFunction }).importScripts.bind(self);
const EXTENSIONS = ['', '.js', '.ts', '.json'];

const modules = new SafeMap<string, { exports: unknown }>();
/** For an ES module that is being linked, nothing yet. */
const urls = new SafeMap<string, string | undefined>();
/** By URL, how a program would name each module. */
const specifiers = new SafeMap<string, string>();
/** What the modules that this file makes up call, by their numbers. */
const callbacks: (() => unknown)[] = [];

/** The function that the last CommonJS file was wrapped in. */
let defined: AnyFunction;

const urlFor = (text: string, type = 'text/javascript'): string => createObjectURL(new SafeBlob([text], { type }));
const callTo = (callback: () => unknown): string => `${IMPORT}.callbacks[${callbacks.push(callback) - 1}]()`;

export const runScript = (code: string): void => loadScript(urlFor(code));

function urlOfScript(script: Script, code: string): string {
  const url = urlFor(`${code}\n//# sourceURL=${nameInStacks(script)}`);
  byUrl.set(url, script);
  specifiers.set(url, script.path.replace(FOLDER, '.'));
  tell({ type: 'loaded', path: script.path });
  return url;
}

const failure = (message: string, code: string): Error => Object.assign(new Error(message), { code });

/** A path, or the name of a built-in module after `node:`. */
function resolve(specifier: string): string {
  const name = specifier.replace(/^node:/, '');
  if (name in builtIns && specifier !== 'test') return `node:${name}`;
  const path = specifier.replace(/^\.\/?$/, './index').replace(/^\.(?=\/)/, FOLDER);
  const candidates = [...EXTENSIONS.map((extension) => path + extension), path.replace(/js$/, 'ts')];
  const found = candidates.find((each) => scripts.has(each) || Object.hasOwn(order.data, each));
  if (found !== undefined) return found;
  const offered = `. The playground has no packages, and of Node's modules only ${Object.keys(builtIns).sort().join(', ')}`;
  throw failure(`Cannot find module '${specifier}'${specifier.startsWith('.') ? '' : offered}`, 'MODULE_NOT_FOUND');
}

function require(specifier: string): unknown {
  const path = resolve(specifier);
  if (path.startsWith('node:')) return builtIns[path.slice('node:'.length)];
  if (modules.has(path)) return modules.get(path)!.exports;
  const script = scripts.get(path);
  if (script?.format === 'module')
    throw failure(`${specifier} is an ES module, which the playground loads only with import`, 'ERR_REQUIRE_ESM');
  const module = { id: path, filename: path, exports: script ? {} : parseJson(order.data[path]) };
  modules.set(path, module);
  if (script === undefined) return module.exports;
  if (path === order.main) Object.assign(require, { main: module });
  loadScript(urlOfScript(script, `${WRAPPER}${replace(/^#!/, script.code, '//')}\n})`));
  try {
    apply(defined, module.exports, [module.exports, require, module, path, FOLDER]);
  } catch (error) {
    modules.delete(path);
    throw error;
  }
  active().tracer?.required(module.exports, path);
  return module.exports;
}

// By these two the tracer knows a `require`.
Object.assign(require, { resolve: Object.assign(resolve, { paths: () => [] }), extensions: {} });

/** What a CommonJS file exports is not known before it has run, so, as Node does, this goes by its text. */
function namesIn(text: string, asked: string[]): string[] {
  const words = new Set(text.slice(text.search(/\bexports\b|$/)).match(/[\p{ID_Continue}$]+/gu));
  return [...asked.filter((name) => words.has(name)), ...(text.match(/(?<=\bexports\.)[\w$]+/g) ?? [])];
}

/** An ES module that stands for a built-in or a CommonJS file. */
function facadeOf(path: string, asked: string[]): string {
  const names = path.startsWith('node:')
    ? Object.keys(require(path) as object)
    : namesIn(scripts.get(path)!.text, asked);
  const exported = [...new Set(names)]
    .filter((name) => name !== 'default')
    .map((name, i) => `const $${i} = all[${JSON.stringify(name)}]; export { $${i} as ${JSON.stringify(name)} };`);
  const url = urlFor(`const all = ${callTo(() => require(path))}; export default all; ${exported.join('')}`);
  specifiers.set(url, path.replace(FOLDER, '.'));
  return url;
}

function link(specifier: string, names: string[]): string {
  const path = resolve(specifier);
  const script = scripts.get(path);
  if (Object.hasOwn(order.data, path) && !urls.has(path)) urls.set(path, urlFor(order.data[path], 'application/json'));
  if (script?.format !== 'module') return urls.get(path) ?? facadeOf(path, names);
  // A URL is made from a text, so two texts cannot each hold the URL of the other.
  if (urls.has(path) && urls.get(path) === undefined)
    throw new Error(
      `${specifier} is in a cycle of imports, which the playground cannot run. Use require, or break the cycle`,
    );
  if (!urls.has(path)) {
    urls.set(path, undefined);
    const code = script.imports.reduceRight(
      (text, each) => `${text.slice(0, each.start)}"${linkFrom(script, each)}"${text.slice(each.end)}`,
      script.code,
    );
    urls.set(path, urlOfScript(script, code));
  }
  return urls.get(path)!;
}

/** An import that fails has no frame of the program's, so its error is given the place of the import. */
function linkFrom(script: Script, { specifier, names, start }: Import): string {
  try {
    return link(specifier, names);
  } catch (error) {
    const before = script.code.slice(0, start).split('\n');
    const { file, line, column } = positionIn(nameInStacks(script), before.length, before.at(-1)!.length + 1)!;
    const { message, stack = '' } = error as Error;
    if (!stack.includes(`at ${FOLDER}/`))
      (error as Error).stack = `Error: ${message}\n    at ${file}:${line}:${column}`;
    throw error;
  }
}

/** The module in between tells when all is loaded. From then on the program may wait for a timer. */
async function load(specifier: unknown, options?: ImportCallOptions): Promise<unknown> {
  const url = link(String(specifier), []);
  const release = hold();
  const attributes = options?.with ? ` with ${JSON.stringify(options.with)}` : '';
  try {
    return (await import(urlFor(`import "${urlFor(callTo(release))}"; export * as all from "${url}"${attributes};`)))
      .all;
  } catch (error) {
    // The browser names a module by its URL.
    if (error instanceof SyntaxError)
      error.stack = `SyntaxError: ${(error.message = error.message.replace(/blob:[^\s']+/g, (each) => specifiers.get(each) ?? each))}`;
    throw error;
  } finally {
    release();
  }
}

/** Gives a promise for an ES module, which may wait at its top level. */
export function runMain(): Promise<unknown> | undefined {
  $$wimp = Object.assign(load, { callbacks, define: (run: AnyFunction) => (defined = run) });
  if (scripts.get(order.main)?.format === 'module') return load(order.main);
  require(order.main);
  return undefined;
}
