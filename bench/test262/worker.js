// Runs test files as test262's INTERPRETING.md says, but each script as CommonJS, since that is what Node loads.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as settle } from 'node:timers/promises';
import vm from 'node:vm';
import YAML from 'yaml';
import { engineOf, plain } from './engines.js';

const HARNESS = path.resolve(process.env.TEST262, 'harness');
/** How often the event loop may turn before an asynchronous test is given up. */
const TURNS = 50;

const read = (file) => fs.readFileSync(file, 'utf8');
const headerOf = (text) => YAML.parse(/\/\*---([^]*?)---\*\//.exec(text)[1].replace(/\r\n?/g, '\n'));
const isSyntaxError = (error) => error?.name === 'SyntaxError' || error?.problem?.code === 'syntax-error';
const isEarly = (negative) => negative?.phase === 'parse';

const helpers = new Map();
function helperNamed(name) {
  const file = path.join(HARNESS, name);
  if (!helpers.has(name)) {
    const exports = headerOf(read(file)).defines.filter((each) => /^[\w$]+$/.test(each));
    const exporting = exports.map((each) => `if (typeof ${each} !== 'undefined') globalThis.${each} = ${each};`);
    helpers.set(name, [file, `${read(file)}\n${exporting.join('\n')}`]);
  }
  return helpers.get(name);
}

function newRealm(print) {
  const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  realm.print = print;
  realm.$262 = {
    global: realm,
    createRealm: () => newRealm(print).$262,
    evalScript: (text) => vm.runInContext(text, realm),
    detachArrayBuffer: (buffer) => void structuredClone(buffer, { transfer: [buffer] }),
  };
  return realm;
}

function loaderFor(engine, context) {
  const modules = new Map();
  const linked = new Map();
  const find = (specifier, from) => moduleAt(path.resolve(path.dirname(from), specifier));
  const link = (module) => {
    const linker = (specifier, { identifier }) => find(specifier, identifier);
    if (module.status === 'unlinked') linked.set(module, module.link(linker));
    return linked.get(module);
  };
  const importer = (from) => async (specifier) => {
    const module = find(specifier, from);
    await link(module);
    await module.evaluate();
    return module;
  };
  function moduleAt(identifier) {
    if (modules.has(identifier)) return modules.get(identifier);
    const options = { context, identifier, importModuleDynamically: importer(identifier) };
    const module = identifier.endsWith('.json')
      ? new vm.SourceTextModule(`export default JSON.parse(${JSON.stringify(read(identifier))})`, options)
      : new vm.SourceTextModule(prepare(identifier, read(identifier), 'module'), options);
    return modules.set(identifier, module).get(identifier);
  }
  /** Node's loader throws the importer's own kind of error. */
  function prepare(...args) {
    try {
      return engine.prepare(...args);
    } catch (error) {
      throw context && isSyntaxError(error) ? new context.SyntaxError(error.message) : error;
    }
  }
  return {
    module(file) {
      const module = moduleAt(file);
      return () => link(module).then(() => module.evaluate());
    },
    script(file, text) {
      const options = { parsingContext: context, filename: file, importModuleDynamically: importer(file) };
      return vm.compileFunction(prepare(file, text, 'commonjs'), [], options).bind(context);
    },
  };
}

/** What went wrong, if anything. */
async function attempt(engine, file, text, { flags = [], includes = [], negative }) {
  let printed;
  const realm = isEarly(negative) ? undefined : newRealm((message) => (printed ??= message));
  const load = loaderFor(engine, realm);
  let run;
  try {
    run = flags.includes('module') ? load.module(file) : load.script(file, text);
  } catch (error) {
    return isEarly(negative) && isSyntaxError(error) ? undefined : `not loaded: ${error.message}`;
  }
  if (isEarly(negative)) return 'invalid syntax was accepted';

  const isAsync = flags.includes('async');
  const names = flags.includes('raw') ? [] : ['assert.js', 'sta.js', ...(isAsync ? ['doneprintHandle.js'] : [])];
  engine.install(realm);
  let outcome;
  try {
    for (const name of [...names, ...includes]) load.script(...helperNamed(name))();
    const ended = run();
    if (!flags.includes('module')) outcome = {};
    else
      ended.then(
        () => (outcome = {}),
        (error) => (outcome = { error }),
      );
  } catch (error) {
    outcome = { error };
  }
  for (let turn = 0; turn < TURNS && (outcome === undefined || (isAsync && printed === undefined)); turn++)
    await settle();
  if (outcome === undefined) return 'never ended';
  if ('error' in outcome) {
    const name = outcome.error?.constructor?.name;
    return negative && name === negative.type ? undefined : `${name}: ${outcome.error?.message}`;
  }
  if (negative) return `threw no ${negative.type}`;
  return !isAsync || printed === 'Test262:AsyncTestComplete' ? undefined : (printed ?? 'never ended');
}

/** A file passes if it does so both sloppy and strict, unless its flags ask for one. */
async function failureOf(engine, file, text, header) {
  const has = (...flags) => flags.some((flag) => header.flags?.includes(flag));
  const sloppy = has('onlyStrict') ? [] : [text];
  const strict = has('noStrict', 'raw', 'module') ? [] : [`"use strict";\n${text}`];
  for (const variant of [...sloppy, ...strict]) {
    const failure = await attempt(engine, file, variant, header);
    engine.forget();
    if (failure !== undefined) return failure.split('\n')[0];
  }
  return undefined;
}

const engines = Promise.all(process.argv.slice(2).map(async (name) => [name, await engineOf(name)]));
process.on('unhandledRejection', () => {});
async function judge(file) {
  const text = read(file);
  const header = headerOf(text);
  const passesPlain = (await failureOf(plain, file, text, header)) === undefined;
  process.send({ passesPlain });
  const failures = {};
  for (const [name, engine] of passesPlain ? await engines : [])
    failures[name] = await failureOf(engine, file, text, header);
  process.send({ passesPlain, failures, isInvalid: isEarly(header.negative) });
}

process.on('message', (file) => judge(file).catch((error) => (console.error(error), process.exit(1))));
