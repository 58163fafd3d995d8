// Makes the copies of a project that the lanes run in, one after another.
import path from 'node:path';
import { WhysliceError, type Problem } from '../../support/problem.ts';
import { remove } from '../endings/sweep.ts';
import { TemporaryFolder } from '../endings/temporary-folder.ts';
import { isNoRoom, noRoom } from '../no-room.ts';
import { Inventory } from './inventory.ts';
import { paced } from './pace.ts';
import { Sandbox } from './sandbox.ts';

export interface Original {
  root: string;
  /** Whether its runs may use its `node_modules`. */
  needsPackages: boolean;
  onNotice?(notice: Problem): void;
  /** Gives the end of the tests that are running in it, if any are. They may have a file half written. */
  inUse?(): Promise<unknown> | undefined;
}

export class Copies {
  readonly #original: Original;
  readonly #isStopped: () => boolean;
  readonly #made: Sandbox[] = [];
  #folder: TemporaryFolder | undefined;
  #inventory: Inventory | undefined;

  constructor(original: Original, isStopped: () => boolean) {
    this.#original = original;
    this.#isStopped = isStopped;
  }

  get hasRoomForMore(): boolean {
    return this.#made.length < (this.#inventory?.cost.copies ?? 1);
  }

  async #list(): Promise<Inventory | undefined> {
    const { root, needsPackages, onNotice } = this.#original;
    const inventory = new Inventory(root, needsPackages);
    if (!(await paced(inventory.take(), this.#isStopped))) return undefined;
    if (inventory.cost.notice !== undefined) onNotice?.(inventory.cost.notice);
    return inventory;
  }

  /** Nothing if it was stopped. Rejects with a WhysliceError if the project is too large, or the disk is full. */
  async add(): Promise<Sandbox | undefined> {
    this.#inventory ??= await this.#list();
    if (this.#inventory === undefined) return undefined;
    this.#folder ??= new TemporaryFolder();
    const folder = path.join(this.#folder.path, String(this.#made.length));
    const sandbox = new Sandbox(folder, this.#inventory, this.#made.at(0));
    try {
      if (!(await this.mend(sandbox))) return undefined;
    } catch (error) {
      // The other lanes need the room.
      remove(folder);
      throw error;
    }
    this.#made.push(sandbox);
    return sandbox;
  }

  /** False if it was stopped. */
  async mend(sandbox: Sandbox): Promise<boolean> {
    if (sandbox.isDirty) await this.#original.inUse?.();
    try {
      return await paced(sandbox.mend(), this.#isStopped);
    } catch (error) {
      throw isNoRoom(error) ? new WhysliceError(noRoom(error)) : error;
    }
  }

  async remove(): Promise<void> {
    await this.#folder?.removeInParallel();
  }
}
