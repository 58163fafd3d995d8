// Node reads the message of a bare assertion at the call's column, which a probe before it would move.
const assert = require('node:assert');
const [ready, count] = [true, 0];
const checks = [
  () => { if (ready) assert(count > 1); },
  () => { const a = 1; assert.ok(a === count); },
  () => { if (ready) console.assert(count); },
];
for (const check of checks) {
  try {
    check();
  } catch (error) {
    console.log(error.message, error.generatedMessage, error.operator, error.actual);
  }
  console.log(String(check));
}
