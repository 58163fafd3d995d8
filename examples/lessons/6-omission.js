const score = 50;
const passMark = 50;
const name = 'Ada';
let result = 'fail';
if (score > passMark) {
  result = 'pass';
}
console.log(name);
console.log(result);
