// Which packages a run folds: those that its traced code names, apart from the tools that run and check it.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readSource } from '../../support/source-files.ts';
import { markOf, PACKAGES } from '../protocol.ts';

/** These run plain. No value of the program's passes through most, and a model says better what others do. A name may end in `*`. */
const TOOLS = [
  // Test runners, and what they load.
  'jest jest-* @jest/* babel-jest ts-jest vitest vitest-* @vitest/* mocha jasmine* ava @ava/* tap @tapjs/* tape uvu qunit',
  'playwright* @playwright/* puppeteer* nyc c8 istanbul* fast-check @fast-check/* @faker-js/*',
  // Assertions and mocks.
  'chai chai-* expect expect.js should power-assert unexpected earl sinon sinon-* @sinonjs/* tinyspy testdouble',
  'proxyquire rewire esmock quibble mock-require mock-fs',
  // The DOM, and what drives it.
  'jsdom jsdom-* global-jsdom happy-dom @happy-dom/* @testing-library/dom @testing-library/user-event @testing-library/jest-dom',
  // Compilers, loaders and linters.
  'typescript ts-node tsx esbuild* vite vite-* @vitejs/* rollup webpack @swc/core @swc/jest @swc-node/* @vue/compiler-*',
  '@babel/core @babel/register @babel/parser @babel/preset-* @babel/plugin-* pirates source-map-support',
  'eslint @eslint/* @typescript-eslint/* prettier',
  // Hashes and ciphers, which would run far slower only to tell that the result depends on all the input.
  'bcryptjs crypto-js @noble/* node-forge tweetnacl scrypt-js',
  // These take the place of built-ins, whose models would be lost.
  'core-js* zone.js',
].flatMap((names) => names.split(' '));

export const isTool = (name: string): boolean =>
  TOOLS.some((tool) => (tool.endsWith('*') ? name.startsWith(tool.slice(0, -1)) : name === tool));

/** Finds the packages that a text names. One that is only in a comment or a string does no harm, as nothing will load it. */
const NAMED = /(?:from|import|require\w*)\s*\(?\s*['"`]((?:@[\w.-]+\/)?\w[\w.-]*)['"`/]/g;
/** What a configuration imports is part of some tool. */
const CONFIGURATION = /(?:\.config|[\\/]\.\w+rc)\.\w+$/;

function peersOf(name: string, from: string): string[] {
  for (let folder = from; folder !== path.dirname(folder);) {
    const manifest = path.join((folder = path.dirname(folder)), 'node_modules', name, 'package.json');
    if (!existsSync(manifest)) continue;
    try {
      return Object.keys((JSON.parse(readSource(manifest)) as { peerDependencies?: object }).peerDependencies ?? {});
    } catch {
      return []; // Node will say what is wrong with it
    }
  }
  return [];
}

export class Packages {
  readonly #folder: string;
  readonly #named = new Set<string>();

  constructor(directory: string) {
    this.#folder = path.join(directory, PACKAGES);
  }

  /** Call it before the file runs. */
  learnFrom(file: string, text: string): void {
    if (!CONFIGURATION.test(file)) for (const [, name] of text.matchAll(NAMED)) this.#add(name, file);
  }

  #add(name: string, from: string): void {
    if (this.#named.has(name)) return;
    this.#named.add(name);
    // The folder is gone once the run has stopped folding.
    if (!isTool(name) && existsSync(this.#folder)) writeFileSync(path.join(this.#folder, markOf(name)), '');
    // A file with JSX need not name React, and a test that uses Testing Library need not name `react-dom`.
    for (const peer of peersOf(name, from)) this.#add(peer, from);
  }
}
