// TypeScript's compiler, in a bundle of its own that only a program in TypeScript loads. esbuild, which compiles under
// Node, is almost four times as large as WebAssembly.
import { decodedMappings, TraceMap } from '@jridgewell/trace-mapping';
import ts from 'typescript';
import type { ModuleKind } from '../../instrument/parse.ts';

export function compile(path: string, text: string, format: ModuleKind): { code: string; mappings: number[][][] } {
  const { outputText, sourceMapText } = ts.transpileModule(text, {
    // The compiler would take the kind of module from an extension such as `.mts`.
    fileName: path.endsWith('x') ? 'a.tsx' : 'a.ts',
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      module: format === 'module' ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS,
      jsx: ts.JsxEmit.React,
      esModuleInterop: true,
      sourceMap: true,
    },
  });
  return {
    code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ''),
    mappings: [...decodedMappings(new TraceMap(sourceMapText!))],
  };
}
