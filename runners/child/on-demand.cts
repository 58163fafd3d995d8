// The parts that only some modes need. Each is loaded by a plain `require`, which the build can follow into its bundle.
/* eslint-disable @typescript-eslint/no-require-imports, whyslice/no-replaceable, whyslice/layers -- an `import` would run them all at once */
module.exports = {
  trace: (): unknown => require('../../analysis/install.js'),
  coverage: (): unknown => require('../../analysis/coverage/install.js'),
  switch: (): unknown => require('../../analysis/steering/install.js'),
  mutate: (): unknown => require('../../analysis/steering/install.js'),
  hooks: (): unknown => require('../../analysis/hooks/install.js'),
  analyses: (): unknown => require('./analyses.js'),
};
