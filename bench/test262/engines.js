// An engine turns a file into the code to run, and readies a realm for that code.
import path from 'node:path';
import { createRequire } from 'node:module';
import vm from 'node:vm';
import { Elision } from '../../dist/analysis/host.js';
import { declareProbes } from '../../dist/analysis/declare.js';
import { Environment } from '../../dist/analysis/environment.js';
import { parse } from '../../dist/instrument/parse.js';
import { MOST_GENERATED } from '../../dist/runners/protocol.js';
import { bundleRuntime } from '../../dist/runners/server/bundle.js';
import { rewriterFor } from '../../dist/runners/server/modes/index.js';
import { VARIANTS } from './variants.js';

const require = createRequire(import.meta.url);
/** What a runtime finds on Node's global object, and a bare realm lacks. */
const FROM_NODE = { require, process, Buffer, URL, console, performance, ownUrl: import.meta.url };

export const plain = { prepare: (file, text) => text, install() {}, forget() {} };

export async function engineOf(name) {
  const { mode, runtime, valueBudget } = VARIANTS[name];
  const rewriter = rewriterFor({ cwd: process.cwd(), mode, watches: [], steers: false });
  const parameters = ['module', ...Object.keys(FROM_NODE)];
  const script = new vm.Script(`(function (${parameters}) {${await bundleRuntime(runtime)}\n})`);
  const known = new Map();
  let made = 0;

  const host = {
    valueBudget,
    elision: Elision.Arguments,
    write() {},
    locate() {},
    loadedBuiltin() {},
    environment: new Environment({ env: {} }, () => []),
    stopped(reason) {
      throw new Error(reason);
    },
    quoteOf: (id) => rewriter.siteAt(id).site.quote,
    textOf: (id) => rewriter.siteAt(id).text.slice(...rewriter.siteAt(id).site.span),
    hookedSourceOf: (id) => rewriter.hooked.findLast(({ firstSite }) => firstSite <= id),
    generate(generated) {
      try {
        return made++ < MOST_GENERATED ? rewriter.generate(generated) : undefined;
      } catch {
        return undefined;
      }
    },
    originalOf: (text) => [...known.values()].map(({ restore }) => restore(text)).find(Boolean),
  };

  return {
    prepare(file, text, kind) {
      if (!known.has(file + text)) {
        const parsed = parse(path.basename(file), text, kind);
        // Node would have refused it as CommonJS, where whyslice tries it as a module too.
        if (parsed.kind !== kind || parsed.needsCompiling) throw new SyntaxError('not valid as it was loaded');
        const original = { file, path: file, text };
        known.set(file + text, rewriter.adopt(original, rewriter.draft(original, parsed)));
      }
      return known.get(file + text).code;
    },
    install(realm) {
      const module = { exports: {} };
      script.runInContext(realm)(module, ...Object.values(FROM_NODE));
      const installed = module.exports.install(host);
      const probes = installed.probesIn?.(realm) ?? installed.probes;
      declareProbes({ ...installed, probes }, (code) => vm.runInContext(code, realm));
    },
    forget() {
      made = 0;
      for (const key of known.keys()) if (!key.includes('harness')) known.delete(key);
    },
  };
}
