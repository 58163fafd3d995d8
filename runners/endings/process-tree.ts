// A process with all that it starts. On Windows, which has no process groups, the tree is walked.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import spawn from 'cross-spawn';
import treeKill from 'tree-kill';
import { track } from './leftovers.ts';
import { HAS_GROUPS, sendSignal } from './sweep.ts';

export class ProcessTree {
  readonly child: ChildProcess;
  readonly #hasGroup: boolean;
  readonly #untrack: (() => void) | undefined;

  /** Only with `detached` can its children be reached, but it then has no terminal. */
  constructor(executable: string, args: string[], options: SpawnOptions) {
    const detached = options.detached === true && HAS_GROUPS;
    this.child = spawn(executable, args, { ...options, detached });
    const { pid } = this.child;
    this.#hasGroup = detached;
    this.#untrack = pid === undefined ? undefined : track({ type: 'process', pid: detached ? -pid : pid });
  }

  signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined) return;
    if (this.#hasGroup) return sendSignal(-pid, signal);
    // The id of a process that has ended may be another's by now.
    if (exitCode !== null || signalCode !== null) return;
    if (HAS_GROUPS) sendSignal(pid, signal);
    else treeKill(pid, signal, () => {});
  }

  /** Call it once the first process has ended. Whatever still runs is then left alone. */
  release(): void {
    this.#untrack?.();
  }
}
