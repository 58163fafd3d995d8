// Each run of whyslice starts several threads and processes, so the usual suite takes a fixed sample of its largest
// tables. THOROUGH=1 takes all.
export const isThorough = Boolean(process.env.THOROUGH);

/** One of the choices, by turns; or all. */
export const byTurns = (choices, turn) => (isThorough ? choices : [choices[turn % choices.length]]);
