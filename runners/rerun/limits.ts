// How much a re-run may take.

/** A change may well make a run longer. Each limit is a floor, plus a multiple of what the unchanged run took. */
export const PREDICATES = { floor: 1e6, times: 100 };
/** Mutants are many, and more of them loop for ever. */
export const MUTANT_PREDICATES = { floor: 5e4, times: 20 };
export const BYTES = { floor: 1 << 30, times: 2 };
export const SECONDS = { floor: 2, times: 5, tracing: 20 };

/** Past this part of its time limit, a run has taken longer than the unchanged one, and most often waits for what never comes. */
export const OVERDUE = 1 / SECONDS.times;
