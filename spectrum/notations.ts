// The best-known formulas as a reader would write them, for a page to fill in. A test holds each to its definition.
export const NOTATIONS = new Map(
  Object.entries({
    ochiai: 'ef / sqrt((ef + nf) * (ef + ep))',
    tarantula: 'ef / (ef + nf) / (ef / (ef + nf) + ep / (ep + np))',
    dstar: 'ef ** 2 / (ep + nf)',
    jaccard: 'ef / (ef + nf + ep)',
    op2: 'ef - ep / (ep + np + 1)',
    barinel: 'ef / (ef + ep)',
  }),
);
