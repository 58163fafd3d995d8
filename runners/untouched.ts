// The parts of a run that whyslice cannot attach to, and leaves to run as they are. Whichever process finds one adds a
// line to a file in the run's folder, since a shell can do that too.
import { existsSync, readFileSync } from 'node:fs';
import { toJson } from '../analysis/intrinsics.ts';
import type { Problem } from '../support/problem.ts';
import { writeText } from './child/real-files.ts';

export interface Untouched {
  /** What ran, as the subject of a sentence. */
  what: string;
  help: string;
  /** Set if it may only have started Node processes, as `bun run` often does. */
  isDoubtful?: boolean;
}

export const untouchedFile = (directory: string): string => `${directory}/untouched`;

export function noteUntouched(directory: string, part: Untouched): void {
  try {
    writeText(untouchedFile(directory), `${toJson(part)}\n`, 'a');
  } catch {
    // The run is over.
  }
}

/** A doubtful part is named only if `isAllUntouched`, as it is then the likely cause. */
export function untouchedIn(directory: string, isAllUntouched: boolean): Problem[] {
  const file = untouchedFile(directory);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  const parts = lines.map((line) => JSON.parse(line) as Untouched).filter((part) => isAllUntouched || !part.isDoubtful);
  return [...new Map(parts.map(({ what, help }) => [what, help]))].map(([what, help]) => ({
    code: 'not-attached',
    message: `whyslice cannot attach to ${what}, which ran untouched`,
    help,
  }));
}

export const UNDER_PERMISSIONS: Untouched = {
  what: 'a process under `node --permission`',
  help: 'The permission model forbids the files and threads that whyslice needs. Leave the flag out while you debug.',
};

export const onOtherRuntime = (name: 'Bun' | 'Deno'): Untouched => ({
  what: `a program on ${name}`,
  help: 'whyslice works on Node.js only. Run the program or its tests there, or rank from coverage with `locate({ from })`.',
});
