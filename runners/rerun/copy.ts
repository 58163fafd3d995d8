// A copy of a project with some files changed, so that the user's own stay as they are.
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

export interface ChangedFile {
  name: string;
  text: string;
}

const refuseInterrupted = (): never => refuse('interrupted', 'Copying the project was interrupted');

export class ProjectCopy {
  readonly #folder = new TemporaryFolder();
  #home = path.join(this.#folder.path, 'files');
  #root = path.join(this.#home, 'project');
  /** The copy of the folder that it was made for. */
  cwd = this.#root;

  #sandbox: Sandbox | undefined;
  readonly #changed: ChangedFile[];

  private constructor(changed: ChangedFile[]) {
    this.#changed = changed;
  }

  /** Without `cwd` it is empty. Each name starts from there, and must stay inside. */
  static async of(cwd: string | undefined, changed: ChangedFile[], stop: StopOptions = {}): Promise<ProjectCopy> {
    const copy = new ProjectCopy(changed);
    try {
      if (cwd !== undefined) {
        const texts = new Map(changed.map(({ name, text }) => [path.join(cwd, name), text]));
        await copy.#list(cwd, mayLoadPackages(texts), stop);
      }
      await copy.restore(stop);
      return copy;
    } catch (error) {
      await copy.remove();
      stop.signal?.throwIfAborted();
      throw error;
    }
  }

  async #list(cwd: string, withPackages: boolean, stop: StopOptions): Promise<void> {
    const inventory = new Inventory(rootOf(cwd), withPackages);
    if (!(await paced(inventory.take(), () => isStopped(stop)))) refuseInterrupted();
    const { confinement } = (this.#sandbox = new Sandbox(this.#folder.path, inventory));
    [this.#home, this.#root] = [confinement.home, confinement.copy];
    this.cwd = path.join(this.#root, path.relative(inventory.root, cwd));
  }

  /** Makes it as it was before anything ran in it. */
  async restore(stop: StopOptions): Promise<void> {
    if (this.#sandbox === undefined) {
      rmSync(this.cwd, { recursive: true, force: true });
      mkdirSync(this.cwd, { recursive: true });
    } else {
      this.#sandbox.isDirty = true;
      if (!(await paced(this.#sandbox.mend(), () => isStopped(stop)))) refuseInterrupted();
    }
    for (const { name, text } of this.#changed) {
      const file = path.join(this.cwd, name);
      // It may be a link to another file.
      rmSync(file, { force: true });
      writeFileSync(file, text);
    }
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
