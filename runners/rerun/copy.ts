// A copy of a project with one file changed, so that the user's own stay as they are.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { rootOf, systemTemporaryFolder } from '../../support/paths.ts';
import { refuse } from '../../support/problem.ts';
import { isStopped, type StopOptions } from '../endings/stopping.ts';
import { TemporaryFolder } from '../endings/temporary-folder.ts';
import type { Enclosure } from '../protocol.ts';
import { Inventory } from './inventory.ts';
import { paced } from './pace.ts';
import { mayLoadPackages } from './packages.ts';
import { Sandbox } from './sandbox.ts';

export class ProjectCopy {
  readonly #folder = new TemporaryFolder();
  #home = path.join(this.#folder.path, 'files');
  #root = path.join(this.#home, 'project');
  /** The copy of the folder that it was made for. */
  cwd = this.#root;

  /** Without `cwd` it is empty. `name` starts from there, and must stay inside. */
  static async of(cwd: string | undefined, name: string, text: string, stop: StopOptions = {}): Promise<ProjectCopy> {
    const copy = new ProjectCopy();
    try {
      if (cwd === undefined) mkdirSync(copy.cwd, { recursive: true });
      else await copy.#fill(cwd, mayLoadPackages(new Map([[path.join(cwd, name), text]])), stop);
      // It may be a link to another file.
      rmSync(path.join(copy.cwd, name), { force: true });
      writeFileSync(path.join(copy.cwd, name), text);
      return copy;
    } catch (error) {
      await copy.remove();
      stop.signal?.throwIfAborted();
      throw error;
    }
  }

  async #fill(cwd: string, withPackages: boolean, stop: StopOptions): Promise<void> {
    const isInterrupted = (): boolean => isStopped(stop);
    const inventory = new Inventory(rootOf(cwd), withPackages);
    const sandbox = (await paced(inventory.take(), isInterrupted)) && new Sandbox(this.#folder.path, inventory);
    if (!sandbox || !(await paced(sandbox.mend(), isInterrupted)))
      refuse('interrupted', 'Copying the project was interrupted');
    this.#home = sandbox.confinement.home;
    this.#root = sandbox.confinement.copy;
    this.cwd = path.join(this.#root, path.relative(inventory.root, cwd));
  }

  /** Keeps runs from changing the project around `file`, or anything else outside the temporary folder. */
  enclosure(file: string | undefined): Enclosure {
    const [root, home] = [this.#root, this.#home];
    const confinement = { root, copy: root, base: home, home, temporary: systemTemporaryFolder() };
    return { confinement, spared: file && rootOf(path.dirname(file)) };
  }

  remove(): Promise<void> {
    return this.#folder.removeInParallel();
  }
}
