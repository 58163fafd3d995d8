import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { WhysliceError, type Problem } from '../support/problem.ts';

/** With less room than this, a run may have lost some of what it wrote. */
const LEAST_FREE_BYTES = 1 << 16;

/** In the temporary folder. */
export function freeBytes(): number {
  const { bavail, bsize, blocks } = statfsSync(tmpdir());
  // Some file systems do not know their size.
  return blocks === 0 ? Infinity : bavail * bsize;
}

export const isDiskFull = (): boolean => freeBytes() < LEAST_FREE_BYTES;

/** Whether it reports that something of whyslice's own could not be written. */
export const isCannotWrite = (error: unknown): error is WhysliceError =>
  error instanceof WhysliceError && error.problem.code === 'cannot-write';

/** Whether it is the system's error for a full disk. */
export const isNoRoom = (error: unknown): boolean =>
  /^(?:ENOSPC|EDQUOT|EFBIG)$/.test((error as NodeJS.ErrnoException).code ?? '');

export const noRoom = (error: unknown): Problem => ({
  code: 'cannot-write',
  message: `Cannot write to the temporary folder, ${tmpdir()}: ${(error as Error).message.split(',')[0]}`,
  help: 'Make room there, or set TMPDIR to another folder.',
});
