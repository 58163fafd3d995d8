/** Each run has a worker, and a spare one, of some tens of megabytes. */
const MOST_CORES = 4;

export const availableParallelism = (): number => Math.min(navigator.hardwareConcurrency || 1, MOST_CORES);
export const tmpdir = (): string => '/tmp';
export * from './absent.cjs';
