// Bundles what each thread of a run loads. Node would take several times as long over its two hundred modules.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { bundleRuntime } from '../../dist/runners/server/bundle.js';

const folder = path.join(import.meta.dirname, '../../dist/runners/child');

/** A module finds other files from its own place, so it keeps that place in a bundle. */
const keepPlaces = {
  name: 'keep-places',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, ({ path: file }) => {
      const url = `new URL(${JSON.stringify(path.relative(folder, file).replaceAll('\\', '/'))}, import.meta.url).href`;
      const dirname = `ownPaths.join(import.meta.dirname, ${JSON.stringify(path.relative(folder, path.dirname(file)))})`;
      const text = readFileSync(file, 'utf8');
      const contents = text.replaceAll('import.meta.url', url).replaceAll('import.meta.dirname', dirname);
      return {
        contents: text.includes('import.meta.dirname') ? `${contents}\nimport ownPaths from 'node:path';` : contents,
      };
    });
  },
};

await build({
  entryPoints: ['start', 'hooks'].map((name) => ({ in: path.join(folder, `${name}.js`), out: `${name}.bundle` })),
  outdir: folder,
  bundle: true,
  platform: 'node',
  format: 'esm',
  plugins: [keepPlaces],
});
writeFileSync(path.join(folder, 'realm.bundle.js'), await bundleRuntime('install.js'));
