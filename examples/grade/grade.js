import assert from 'node:assert';

function grade(score, passMark) {
  let result = 'fail';
  // A score of exactly the pass mark should pass too.
  if (score > passMark) {
    result = 'pass';
  }
  return result;
}

const results = [72, 31, 50, 88].map((score) => grade(score, 50));
console.log(results.join('\n'));
assert.deepStrictEqual(results, ['pass', 'fail', 'pass', 'pass']);
