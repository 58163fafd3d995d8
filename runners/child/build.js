// Bundles what every command loads: the command line, the instrumenter, and the part in each thread of a run. Node would
// take several times as long over their hundreds of modules.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { bundleRuntime } from '../../dist/runners/server/bundle.js';

const dist = path.join(import.meta.dirname, '../../dist');

/** How whyslice loads a module of its own on demand. As a plain `require`, the build can follow it. */
const ON_DEMAND = /createRequire\(import\.meta\.url\)\((?=['`]\.\.\/[^'`]*\.js['`])/g;

/** A module finds other files from its own place, so it keeps that place in a bundle. `url` is code for that of the bundle. */
const keepPlaces = (folder, url) => ({
  name: 'keep-places',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, async ({ path: file }) => {
      const text = readFileSync(file, 'utf8');
      if (!/import\.meta\.(?:url|dirname)/.test(text)) return undefined;
      const define = { 'import.meta.url': 'ownUrl', 'import.meta.dirname': 'ownFolder' };
      const { code } = await transform(text.replace(ON_DEMAND, 'require('), { define });
      const way = JSON.stringify(path.relative(folder, file).replaceAll('\\', '/'));
      const head = `import ownPaths from 'node:path'; import { fileURLToPath as ownPathOf } from 'node:url';
        const ownUrl = new URL(${way}, ${url}).href, ownFolder = ownPaths.dirname(ownPathOf(ownUrl));`;
      return { contents: `${head}\n${code}` };
    });
  },
});

const child = path.join(dist, 'runners/child');

/** As CommonJS, a module that is imported on demand loads its packages only then, and each package loads sooner. */
const bundleOwn = (name) =>
  build({
    entryPoints: [path.join(dist, `${name}.js`)],
    outfile: path.join(dist, `${name}.bundle.cjs`),
    bundle: true,
    platform: 'node',
    format: 'cjs',
    packages: 'external',
    banner: { js: `'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename);` },
    plugins: [keepPlaces(path.dirname(path.join(dist, name)), 'bundleUrl')],
  });

await Promise.all([
  build({
    entryPoints: ['start', 'hooks'].map((name) => ({ in: path.join(child, `${name}.js`), out: `${name}.bundle` })),
    outdir: child,
    bundle: true,
    platform: 'node',
    format: 'esm',
    plugins: [keepPlaces(child, 'import.meta.url')],
  }),
  bundleOwn('cli/program'),
  bundleOwn('runners/server/worker'),
]);
writeFileSync(path.join(child, 'realm.bundle.js'), await bundleRuntime('install.js'));
