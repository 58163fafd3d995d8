// Bundles the page into dist/viz/page, with the licences of the packages in it.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { licencesIn } from './licences.js';

const here = import.meta.dirname;
const root = path.join(here, '../..');
const outdir = path.join(root, 'dist/viz/page');

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { main: path.join(here, 'main.tsx') },
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2023',
  legalComments: 'inline',
  logOverride: { 'empty-import-meta': 'silent' },
});

const script = path.join(outdir, 'main.js');
// HTML would take `<!--` in a script for markup.
const text = `${readFileSync(script, 'utf8')}${licencesIn(root, metafile)}`;
writeFileSync(script, text.replaceAll('<!--', '\\x3C!--'));
