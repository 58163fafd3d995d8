// A copy of a project with one file changed, so that the user's own stay as they are.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { rootOf } from '../paths.ts';
import type { Enclosure } from '../protocol.ts';
import { inventoryOf } from './inventory.ts';
import { Sandbox } from './sandbox.ts';

export class ProjectCopy {
  /** The copy of the folder that it was made for. */
  readonly cwd: string;
  readonly #root: string;
  readonly #folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'whyslice-')));

  /** Without `cwd` it is empty. `name` starts from there, and must stay inside. */
  constructor(cwd: string | undefined, name: string, text: string) {
    this.cwd = this.#root = path.join(this.#folder, 'project');
    if (cwd === undefined) mkdirSync(this.cwd);
    else {
      const root = rootOf(cwd);
      const sandbox = new Sandbox(
        this.#folder,
        root,
        inventoryOf(root, path.dirname(path.join(cwd, name)), this.#folder),
      );
      sandbox.mend();
      this.#root = sandbox.confinement.copy;
      this.cwd = path.join(this.#root, path.relative(root, cwd));
    }
    // It may be a link to the user's file.
    rmSync(path.join(this.cwd, name), { force: true });
    writeFileSync(path.join(this.cwd, name), text);
  }

  /** Keeps runs from changing the project around `file`, or anything else outside the temporary folder. */
  enclosure(file: string | undefined): Enclosure {
    const confinement = { root: this.#root, copy: this.#root, temporary: path.dirname(this.#folder) };
    return { confinement, spared: file && rootOf(path.dirname(file)) };
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
