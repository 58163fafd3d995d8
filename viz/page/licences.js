// The licences of the packages in a bundle.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return [file ? readFileSync(path.join(folder, file), 'utf8').trim() : license, `${name} ${version}`];
}

/** Gives a comment for the bundle's end. `metafile` is esbuild's, with paths from `root`. */
export function licencesIn(root, metafile) {
  const folders = Object.keys(metafile.inputs)
    .filter((input) => !input.startsWith('(disabled)'))
    .flatMap(
      (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.resolve(root, input).replaceAll('\\', '/'))?.[0] ?? [],
    );
  const notices = new Map();
  for (const [text, name] of [...new Set(folders)].map(noticeOf))
    notices.set(text, [...(notices.get(text) ?? []), name]);
  const licences = [...notices].map(([text, names]) => `${names.join(', ')}\n\n${text}`).join('\n\n\n');
  // HTML would change a carriage return in a script, and with it the script's hash.
  return `/*\n${licences.replaceAll('*/', '* /').replaceAll('\r', '')}\n*/\n`;
}
