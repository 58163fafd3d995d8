// Each run of whyslice starts several threads and processes, so the usual suite takes a fixed sample of its largest
// tables, and skips some slow tests. THOROUGH=1 takes all.
export const isThorough = Boolean(process.env.THOROUGH);

/** One of the choices, by turns; or all. */
export const byTurns = (choices, turn) => (isThorough ? choices : [choices[turn % choices.length]]);

/** For tap's options. */
export const SLOW = isThorough ? {} : { skip: 'slow; THOROUGH=1 runs it' };
