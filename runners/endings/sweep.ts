// Ends processes and removes folders.
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import treeKill from 'tree-kill';
import type { Note } from '../../trace/notes.ts';
import { parseNotes } from '../../trace/trace.ts';

export type Leftover =
  | { type: 'folder'; path: string }
  /** A negative id stands for a process group. */
  | { type: 'process'; pid: number }
  /** The programs that a job has detached, which only the notes in its folder of streams know of. */
  | { type: 'detached'; streams: string; job: number };

export const HAS_GROUPS = process.platform !== 'win32';

/** A negative id stands for a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended by itself.
  }
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(path.join(folder, entry.name));
}

/** Follows no link. It also removes the folders that a run has made read-only. */
export function remove(file: string): void {
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    rmSync(file, options);
  } catch (error) {
    if (!lstatSync(file).isDirectory()) throw error;
    unlock(file);
    rmSync(file, options);
  }
}

/** Kills the programs that a run has started in process groups of their own. */
export function killDetached(notes: Note[]): void {
  for (const note of notes) {
    if (note.type !== 'effect' || note.effect !== 'process-group') continue;
    if (HAS_GROUPS) sendSignal(-note.pid, 'SIGKILL');
    else treeKill(note.pid, 'SIGKILL', () => {});
  }
}

function notesOfJob(streams: string, job: number): Note[] {
  try {
    return readdirSync(streams)
      .filter((name) => name.startsWith(`${job}-`) && name.endsWith('.notes'))
      .flatMap((name) => parseNotes(readFileSync(path.join(streams, name))));
  } catch {
    return []; // The folders must still be removed
  }
}

/** Processes go first, as they may still be writing to the folders. */
export function sweep(leftovers: Leftover[]): void {
  for (const each of leftovers) if (each.type === 'process') sendSignal(each.pid, 'SIGKILL');
  for (const each of leftovers) if (each.type === 'detached') killDetached(notesOfJob(each.streams, each.job));
  for (const each of leftovers) if (each.type === 'folder') remove(each.path);
}
