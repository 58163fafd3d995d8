// The kind of module that a file's extension, or its package, declares.
import path from 'node:path';
import type { ModuleKind } from '../../instrument/parse.ts';
import { readSource } from '../../support/source-files.ts';

export function packageType(directory: string): string | undefined {
  try {
    return (JSON.parse(readSource(path.join(directory, 'package.json'))) as { type?: string }).type;
  } catch {
    const parent = path.dirname(directory);
    return parent === directory || path.basename(directory) === 'node_modules' ? undefined : packageType(parent);
  }
}

export function declaredKind(file: string): ModuleKind | undefined {
  if (/\.[cm][jt]s$/.test(file)) return file.at(-3) === 'm' ? 'module' : 'commonjs';
  return packageType(path.dirname(file)) === 'module' ? 'module' : undefined;
}
