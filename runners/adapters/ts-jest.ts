// ts-jest compiles with TypeScript's language service, which has a view of the files of its own.
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import type { Patch } from '../child/commonjs.ts';
import { hasMethods } from './adapter.ts';

interface Compiler {
  _fileContentCache?: Map<string, string>;
  _updateMemoryCache(text: string, file: string): void;
}

/** Probes defeat narrowing, so instrumented code does not type-check. */
function skipTypeChecks({ ConfigSet }: { ConfigSet?: { prototype: { shouldReportDiagnostics(): boolean } } }): void {
  if (hasMethods('ts-jest', ConfigSet?.prototype, 'shouldReportDiagnostics'))
    wrapMethod(ConfigSet!.prototype, 'shouldReportDiagnostics', () => false);
}

/** Of a file that is new to the service, it drops the text that it was given, and reads the one on disk. */
function keepGivenText({ TsCompiler }: { TsCompiler?: { prototype: Compiler } }): void {
  if (!hasMethods('ts-jest', TsCompiler?.prototype, '_updateMemoryCache')) return;
  wrapMethod(TsCompiler!.prototype, '_updateMemoryCache', (compiler, proceed, [text, file]) => {
    proceed();
    compiler._fileContentCache?.set(file, text);
  });
}

export const TS_JEST_PATCHES: Patch[] = [
  { path: /\/node_modules\/ts-jest\/dist\/(legacy\/)?config\/config-set\.js$/, loaded: skipTypeChecks },
  { path: /\/node_modules\/ts-jest\/dist\/(legacy\/)?compiler\/ts-compiler\.js$/, loaded: keepGivenText },
];
