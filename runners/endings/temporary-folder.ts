// The one way to make a temporary folder.
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { systemTemporaryFolder } from '../../support/paths.ts';
import { WhysliceError } from '../../support/problem.ts';
import { noRoom } from '../no-room.ts';
import { track } from './leftovers.ts';
import { remove } from './sweep.ts';

/** Only its owner can enter it. */
export class TemporaryFolder {
  readonly path: string;
  readonly #untrack: () => void;

  constructor() {
    try {
      this.path = mkdtempSync(path.join(systemTemporaryFolder(), 'whyslice-'));
    } catch (error) {
      throw new WhysliceError(noRoom(error));
    }
    this.#untrack = track({ type: 'folder', path: this.path });
  }

  /** For a folder with many files. Removing several at once is many times faster on some disks. */
  async removeInParallel(): Promise<void> {
    await rm(this.path, { recursive: true }).catch(() => {});
    this.remove();
  }

  remove(): void {
    try {
      remove(this.path);
    } finally {
      this.#untrack();
    }
  }
}
