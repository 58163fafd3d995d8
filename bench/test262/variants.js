/** A trace has two paces, with code of their own: while values are kept, and after. */
export const VARIANTS = {
  trace: { mode: 'trace', runtime: 'install.js', valueBudget: 0 },
  values: { mode: 'trace', runtime: 'install.js', valueBudget: 50_000 },
  coverage: { mode: 'coverage', runtime: 'coverage/install.js' },
  switch: { mode: 'switch', runtime: 'steering/install.js' },
  hooks: { mode: 'hooks', runtime: 'hooks/install.js' },
  mutate: { mode: 'mutate', runtime: 'steering/install.js' },
};
