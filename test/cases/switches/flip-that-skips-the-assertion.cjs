const assert = require('node:assert');
const cases = [[20, 9]];
const fee = (weight) => (weight > 20 ? 9 : 5); //! 1
function check(weight, expected) {
  if (weight === 0) return;
  assert.strictEqual(fee(weight), expected);
}
for (let i = 0; i < cases.length; i++) {
  if (cases[i].length > 0) check(...cases[i]);
}
