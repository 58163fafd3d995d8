import { readFileSync } from 'node:fs';
import path from 'node:path';

/** How answers name a file: from the working directory, with `/`. */
export const nameFrom = (cwd: string, file: string): string => path.relative(cwd, file).split(path.sep).join('/');

/** Without its byte order mark, as Node runs it. */
export const readSource = (file: string): string => readFileSync(file, 'utf8').replace(/^\ufeff/, '');

/** A quick test, before the modules that read maps are loaded. */
export const mayHaveMap = (text: string): boolean => text.includes('sourceMappingURL=');

const BUILD_FOLDER = /(?<=^|\/)(?:dist|build|lib|out)\/(?:(?:cjs|esm)\/)?(?!.*\/(?:dist|build|out)\/)/;

/** Without a source map, `dist/a.js` is taken to come from `src/a.ts`. */
export function likelySources(built: string): string[] {
  const stem = built.replace(BUILD_FOLDER, 'src/').replace(/\.[cm]?js$/, '');
  return BUILD_FOLDER.test(built) ? ['ts', 'tsx', 'mts', 'cts'].map((extension) => `${stem}.${extension}`) : [];
}
