import { fileURLToPath } from 'node:url';

/** A runtime in `analysis/` as the body of a CommonJS module that also takes `ownUrl`, where its modules would be. */
export async function bundleRuntime(entry: string): Promise<string> {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`../../analysis/${entry}`, import.meta.url))],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: '"use strict";' },
  });
  return outputFiles[0].text;
}
