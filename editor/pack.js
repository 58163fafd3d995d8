// Packs the VS Code extension into whyslice.vsix, or into the file that is named.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const source = path.join(import.meta.dirname, 'vscode');
const cwd = mkdtempSync(path.join(tmpdir(), 'vsix-'));
try {
  for (const file of ['package.json', 'README.md', '../../LICENSE'])
    copyFileSync(path.join(source, file), path.join(cwd, path.basename(file)));
  await build({
    entryPoints: [path.join(source, 'extension.ts')],
    absWorkingDir: source,
    outdir: cwd,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
  });
  const packagePath = path.resolve(process.argv[2] ?? 'whyslice.vsix');
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(cwd, { recursive: true });
}
