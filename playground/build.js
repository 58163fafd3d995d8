// Bundles the playground's engine and its sandbox into dist/playground. The code that both share with the command line
// gets other files in the place of those that need Node.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { licencesIn } from '../viz/page/licences.js';

const here = import.meta.dirname;
const root = path.dirname(here);
const outdir = path.join(root, 'dist/playground');
const { resolve } = createRequire(import.meta.url);

const PARSER = '@oxc-parser/binding-wasm32-wasi';
const PARSER_FOLDER = path.dirname(resolve(PARSER));
const PARSER_NAME = `parser-${JSON.parse(readFileSync(path.join(PARSER_FOLDER, 'package.json'))).version}`;
const WASM = 'parser.wasm32-wasi.wasm';
const ABSENT = 'node/absent.cjs';

/** By specifier. Node's other modules are absent. */
const MODULES = {
  'node:assert': resolve('assert/'),
  'node:crypto': 'node/crypto.ts',
  'node:fs': 'node/fs.ts',
  'node:module': 'node/module.ts',
  'node:os': 'node/os.ts',
  'node:path': resolve('pathe').replace(/cjs$/, 'mjs'),
  'node:timers/promises': 'node/timers.ts',
  'node:tty': 'node/tty.ts',
  'node:url': 'node/url.ts',
  'node:util': 'node/util.ts',
  'util/': 'node/util.ts',
  ...Object.fromEntries(
    ['bullmq', 'cross-spawn', 'esbuild', 'get-tsconfig', 'ioredis', 'tree-kill'].map((name) => [name, ABSENT]),
  ),
};

/** By specifier, or by path from the project's root. */
const IN_ENGINE = {
  'instrument/scope-manager.ts': 'engine/scope-manager.ts',
  'runners/recorder.ts': 'engine/recorder.ts',
  'runners/rerun/copy.ts': 'engine/copy.ts',
  'runners/rerun/lanes.ts': 'engine/lanes.ts',
  // These start and end processes.
  'runners/child/real-files.ts': ABSENT,
  'runners/endings/leftovers.ts': ABSENT,
  'runners/endings/process-tree.ts': ABSENT,
  'runners/node-shim.ts': ABSENT,
  'runners/untouched.ts': ABSENT,
  // These rank by other tools' reports, by commits, and on other machines.
  'support/version.ts': ABSENT,
  'regression/changes.ts': ABSENT,
  'runners/queue/dispatcher.ts': ABSENT,
  'runners/queue/link.ts': ABSENT,
  'ranking/imported.ts': ABSENT,
  'ranking/since.ts': ABSENT,
};

const IN_PROGRAM = {
  'analysis/heap/settlement.ts': 'program/settlement.ts',
  'node:async_hooks': 'node/async-hooks.ts',
  'support/natives.ts': 'program/natives.ts',
  'runners/child/client.ts': 'program/client.ts',
  'runners/child/runtimes.ts': 'program/runtimes.ts',
};

/** By the end of a path. The polyfills behind `assert` would take most of the time of a small run. */
const TEXTS = {
  'scope-manager/dist/lib/index.js': 'exports.lib = new Map();',
  'call-bind/callBound.js': 'module.exports = () => Function.prototype.call.bind(RegExp.prototype.test);',
  'is-nan/index.js': 'module.exports = Number.isNaN;',
  'object-is/index.js': 'module.exports = Object.is;',
  'object-is/polyfill.js': 'module.exports = () => Object.is;',
  'object.assign/polyfill.js': 'module.exports = () => Object.assign;',
};

const replacing = (files) => ({
  name: 'replacing',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ path: specifier, resolveDir }) => {
      const file = path.relative(root, path.resolve(resolveDir, specifier)).replaceAll('\\', '/');
      const other = files[specifier] ?? files[file] ?? MODULES[specifier] ?? (specifier.startsWith('node:') && ABSENT);
      // The parser asks for a build without threads, which is not published for each version.
      if (specifier === `${PARSER}p1`) return { path: `./${PARSER_NAME}.js`, external: true };
      return other ? { path: path.resolve(here, other) } : undefined;
    });
    for (const [end, contents] of Object.entries(TEXTS))
      onLoad({ filter: new RegExp(`${end.replaceAll('/', '.')}$`) }, () => ({ contents }));
  },
});

async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [path.resolve(here, entry)],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: 'es2023',
    legalComments: 'none',
    ...options,
  });
  return `${outputFiles[0].text}${licencesIn(options.absWorkingDir ?? root, metafile)}`;
}

const bundleProgram = (traces) =>
  bundle('program/main.ts', {
    // The names of classes and functions show in what a program prints.
    keepNames: true,
    banner: { js: 'let $$wimp; onmessage = ({ data: ORDER }) => { onmessage = null;' },
    footer: { js: '};' },
    define: { TRACES: String(traces) },
    plugins: [replacing(IN_PROGRAM)],
  });

const [parser, engine, typescript, tracing, counting] = await Promise.all([
  // It waits at its top level, which in one bundle with modules that import each other would never end.
  bundle(path.join(PARSER_FOLDER, 'parser.wasi-browser.js'), {
    format: 'esm',
    // Its WebAssembly needs its own version of these, while npm gives its loader an older one.
    absWorkingDir: PARSER_FOLDER,
    alias: { '@emnapi/core': '@emnapi/core', '@emnapi/runtime': '@emnapi/runtime' },
  }),
  bundle('engine/main.ts', {
    format: 'esm',
    inject: [path.join(here, 'engine/globals.ts')],
    plugins: [replacing(IN_ENGINE)],
  }),
  bundle('engine/typescript.ts', { format: 'esm' }),
  bundleProgram(true),
  bundleProgram(false),
]);
const frame = await bundle('frame.ts', {
  define: { TRACING: JSON.stringify(tracing), COUNTING: JSON.stringify(counting) },
});

// A worker that is made from a blob has the policy of its frame, so a program can reach no server at all.
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:; connect-src blob:";
const sandbox = `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>whyslice's sandbox</title>
<script>${frame.replaceAll('<!--', '\\x3C!--')}</script>
`;

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
writeFileSync(path.join(outdir, 'engine.js'), engine);
writeFileSync(path.join(outdir, 'typescript.js'), typescript);
writeFileSync(path.join(outdir, 'sandbox.html'), sandbox);
writeFileSync(path.join(outdir, `${PARSER_NAME}.js`), parser.replace(WASM, `${PARSER_NAME}.wasm`));
copyFileSync(path.join(PARSER_FOLDER, WASM), path.join(outdir, `${PARSER_NAME}.wasm`));
