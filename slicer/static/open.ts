// The one place where a static question reads a file. The rest works from a text, and so in a browser too.
import { existingFile } from '../../support/paths.ts';
import { nameFrom, readSource } from '../../support/source-files.ts';
import { parseFile, type ParsedFile } from './unit.ts';

export function openSource(cwd: string, name: string): ParsedFile {
  const path = existingFile(cwd, name);
  return parseFile(nameFrom(cwd, path), readSource(path));
}
