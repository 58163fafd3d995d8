// Turns instrumented TypeScript and JSX into JavaScript, as the project's tsconfig.json asks, for a program
// that has no compiler of its own.
import { createRequire } from 'node:module';
import type { Loader, TransformOptions, TransformResult } from 'esbuild';
import { getTsconfig } from 'get-tsconfig';
import type { SourceMap } from '../trace/source-maps/source-map.ts';
import type { Locator } from './output.ts';
import type { ModuleKind } from './parse.ts';

const tsconfigs = new Map<string, unknown>();

export const tsconfigOf = (file: string): ReturnType<typeof getTsconfig> =>
  getTsconfig(file, 'tsconfig.json', tsconfigs);

/** A project in plain JavaScript never pays for loading the compiler. */
async function transform(code: string, options: TransformOptions): Promise<TransformResult<{ sourcemap: 'external' }>> {
  return (await import('esbuild')).transform(code, options);
}

/** Only a stack trace needs it, so most runs never load it. */
const mapReader = (): typeof import('../trace/source-maps/source-map.ts') =>
  createRequire(import.meta.url)('../trace/source-maps/source-map.js');

function optionsFor(file: string): TransformOptions {
  const compilerOptions = { ...tsconfigOf(file)?.config.compilerOptions };
  // Someone has to compile JSX for Node to run it.
  if (compilerOptions.jsx === 'preserve' || compilerOptions.jsx === 'react-native') compilerOptions.jsx = 'react-jsx';
  const loader: Loader = /\.[cm]?ts$/.test(file) ? 'ts' : file.endsWith('.tsx') ? 'tsx' : 'jsx';
  return {
    loader,
    target: `node${process.versions.node}`,
    tsconfigRaw: { compilerOptions } as TransformOptions['tsconfigRaw'],
  };
}

/** `locate` maps the result's positions to those of `code`. */
export async function compile(
  file: string,
  code: string,
  kind: ModuleKind | undefined,
): Promise<{ code: string; locate: Locator }> {
  const format = kind === undefined ? undefined : kind === 'module' ? 'esm' : 'cjs';
  const result = await transform(code, {
    ...optionsFor(file),
    format,
    platform: 'node',
    keepNames: true,
    sourcemap: 'external',
    sourcesContent: false,
    sourcefile: file,
  });
  let map: SourceMap | undefined;
  return {
    code: result.code,
    locate(line, column) {
      const { decodeMap, originalAt } = mapReader();
      map ??= decodeMap(JSON.parse(result.map), file);
      return originalAt(map, line, column) ?? { line: 1, column: 1 };
    },
  };
}

/** The text of one function, class or method without its types, for `toString`. */
export async function compileFragment(file: string, text: string): Promise<string> {
  const attempts = [
    { open: 'x = ', close: '', inside: /^x = ([^]*);\s*$/ },
    { open: 'x = class {', close: '}', inside: /^x = class \{\s*([^]*?)\s*\};\s*$/ },
  ];
  for (const { open, close, inside } of attempts) {
    const result = await transform(`${open}${text}${close}`, optionsFor(file)).catch(() => undefined);
    const found = result && inside.exec(result.code.replace(/^"use strict";\n/, ''));
    if (found) return found[1];
  }
  return text;
}
