import { readdirSync } from 'node:fs';
import path from 'node:path';

const PASSED_OVER = /^(?:\.|node_modules$|__pycache__$|site-packages$)/;

/** The files in a folder, from it and with `/`, those nearest the top first. Hidden ones and dependencies are left out. */
export function* filesIn(root: string): Generator<string> {
  const folders = [''];
  for (const folder of folders) {
    let entries;
    try {
      entries = readdirSync(path.join(root, folder), { withFileTypes: true });
    } catch {
      continue;
    }
    for (const entry of entries
      .filter(({ name }) => !PASSED_OVER.test(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile() || entry.isSymbolicLink()) yield folder + entry.name;
    }
  }
}
