// What realm.js bundles for the hooks mode: the runtime, and the way to give it an analysis.
export { addAnalysis } from '../../dist/analysis/hooks/hooks.js';
export { install } from '../../dist/analysis/hooks/install.js';
