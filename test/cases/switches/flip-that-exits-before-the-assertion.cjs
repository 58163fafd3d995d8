const assert = require('node:assert');
const isHelp = false;
if (isHelp) process.exit(0);
const fee = 20 > 20 ? 9 : 5; //! 1
assert.strictEqual(fee, 9);
