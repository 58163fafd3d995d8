// Stands for analysis/heap/settlement.ts. A browser lets no script look into a promise.
export const settlementOf = (): undefined => undefined;
