// Bundles the page into dist/viz/page, with the licences of the packages in it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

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

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return [file ? readFileSync(path.join(folder, file), 'utf8').trim() : license, `${name} ${version}`];
}

const folders = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const notices = new Map();
for (const [text, name] of [...new Set(folders)].map((folder) => noticeOf(path.join(root, folder))))
  notices.set(text, [...(notices.get(text) ?? []), name]);
const licences = [...notices].map(([text, names]) => `${names.join(', ')}\n\n${text}`).join('\n\n\n');

const script = path.join(outdir, 'main.js');
// HTML would take `<!--` in a script for markup, and would change a carriage return, and with it the script's hash.
const text = `${readFileSync(script, 'utf8')}/*\n${licences.replaceAll('*/', '* /').replaceAll('\r', '')}\n*/\n`;
writeFileSync(script, text.replaceAll('<!--', '\\x3C!--'));
