// Instruments a one-file script and runs it in a fresh realm of this process, with the recording kept in memory. That is
// many times quicker than a process of its own. The script finds the language's globals and `console.log`, but no Node.
import { createRequire } from 'node:module';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { format } from 'node:util';
import vm from 'node:vm';
import { declareProbes } from '../../dist/analysis/declare.js';
import { Environment } from '../../dist/analysis/environment.js';
import { Elision } from '../../dist/analysis/host.js';
import { questionOf } from '../../dist/commands/slice-options.js';
import { parse } from '../../dist/instrument/parse.js';
import { elisionFor, WHOLE_VALUE_BUDGET } from '../../dist/runners/record.js';
import { recordingOf } from '../../dist/runners/recording-of.js';
import { bundleRuntime } from '../../dist/runners/server/bundle.js';
import { rewriterFor } from '../../dist/runners/server/modes/index.js';
import { ask, lineStartsOf } from '../../dist/slicer/question.js';
import { STREAM_PARTS } from '../../dist/trace/format.js';
import { parseNotes, Trace } from '../../dist/trace/trace.js';
import { project } from './project.js';

const cwd = project({});
/** From dist/analysis. */
const RUNTIMES = {
  trace: 'install.js',
  coverage: 'coverage/install.js',
  switch: 'steering/install.js',
  mutate: 'steering/install.js',
  hooks: '../../test/support/hooks-runtime.js',
};
/** What a runtime needs of Node. The script cannot reach these. */
const FROM_NODE = {
  require: createRequire(import.meta.url),
  process,
  Buffer,
  URL,
  performance,
  ownUrl: import.meta.url,
};
const compiled = {};
const isPortable = process.env.WHYSLICE_NATIVES === 'off';

async function compileRuntime(mode) {
  const body = await bundleRuntime(RUNTIMES[mode]);
  return new vm.Script(`(function (module, ${Object.keys(FROM_NODE)}) {${body}\n})`);
}

function hostFor(rewriter, written, settings) {
  return {
    valueBudget: WHOLE_VALUE_BUDGET,
    elision: Elision.None,
    ...settings,
    ownFiles: new URL('../../', import.meta.url).href,
    environment: new Environment({ env: {} }, () => []),
    write: (part, { buffer, byteOffset }, bytes) =>
      written[part].push(Buffer.from(buffer.slice(byteOffset, byteOffset + bytes))),
    locate() {},
    loadedBuiltin() {},
    stopped(reason) {
      throw new Error(reason);
    },
    quoteOf: (id) => rewriter.siteAt(id).site.quote,
    textOf: (id) => rewriter.siteAt(id).text.slice(...rewriter.siteAt(id).site.span),
    hookedSourceOf: (id) => rewriter.hooked.findLast(({ firstSite }) => firstSite <= id),
    generate(generated) {
      try {
        return rewriter.generate(generated);
      } catch {
        return undefined; // so the engine reports the syntax error
      }
    },
  };
}

/** Other settings are those of the runtime's `Host`. Without any, the recording holds what a saved trace does. */
export async function runInRealm(name, text, { mode = 'trace', watches = [], steering, analysis, ...settings } = {}) {
  const rewriter = rewriterFor({ cwd, mode, watches, steers: steering !== undefined, isPortable });
  const original = { file: path.join(cwd, name), path: name, text };
  const { code, restore } = rewriter.adopt(original, rewriter.draft(original, parse(name, text)));
  const printed = [];
  const realm = vm.createContext({ console: { log: (...args) => void printed.push(format(...args)) } });
  const module = { exports: {} };
  (await (compiled[mode] ??= compileRuntime(mode))).runInContext(realm)(module, ...Object.values(FROM_NODE));

  const written = Object.fromEntries(STREAM_PARTS.map((part) => [part, []]));
  const runtime = module.exports.install(hostFor(rewriter, written, { originalOf: restore, ...settings }));
  runtime.steerer?.steer(steering && { forces: [], predicates: Infinity, memory: Infinity, ...steering }, '');
  if (analysis !== undefined) module.exports.addAnalysis(analysis);
  const probes = runtime.probesIn?.(realm) ?? runtime.probes;
  declareProbes({ ...runtime, probes }, (declaration) => vm.runInContext(declaration, realm));
  const own = vm.runInContext('({ exports: {} })', realm);
  vm.compileFunction(code, ['exports', 'module'], { parsingContext: realm }).call(own.exports, own.exports, own);
  // By then, every promise that can settle has.
  await setImmediate();
  runtime.finish();

  // A copy starts at offset 0, so that it can be read as words.
  const stream = Object.fromEntries(STREAM_PARTS.map((part) => [part, new Uint8Array(Buffer.concat(written[part]))]));
  if (mode !== 'trace') return { printed, source: rewriter.counted?.[0], notes: parseNotes(stream.notes) };
  const trace = new Trace(rewriter.sources, [stream], { exitCode: 0, signal: null });
  return { printed, source: rewriter.sources[0], recording: recordingOf(trace, { cwd }) };
}

const asWritten = (file) => file;

/** Asks a recording the question that these options of `slice` stand for. */
export async function sliceOf(recording, options) {
  return ask(recording, await questionOf(options, recording.cwd, asWritten)).slicing.data;
}

/** Like `slice` of a live run, which watches its criteria and leaves out the steps that its kind does not need. */
export async function sliceInRealm(name, text, { valueBudget = WHOLE_VALUE_BUDGET, ...options }) {
  const question = await questionOf(options, cwd, asWritten);
  const watches = lineStartsOf(question).map((start, index) => {
    start.watch = index;
    return { path: path.join(cwd, name), line: start.line, expression: start.expression };
  });
  const elision = options.direction === 'forward' ? Elision.Reads : elisionFor(options.kind ?? 'full');
  const { recording } = await runInRealm(name, text, { watches, valueBudget, elision });
  return ask(recording, question).slicing.data;
}
