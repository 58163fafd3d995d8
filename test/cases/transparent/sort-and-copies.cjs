// Sorting makes the same comparisons, and copies that the engine makes carry no shadow.
const seen = [];
const list = [5, , undefined, 3, 9, 1, 3];
console.log(list.sort((a, b) => (seen.push(`${a}${b}`), a - b)), seen.join());
try { Object.freeze([2, 1]).sort((a, b) => a - b); } catch (e) { console.log(e.message); }
const copy = new Function('o', 'return { ...o }');
let last;
for (let i = 0; i < 20000; i++) last = copy({ a: i, b: 2 });
console.log(Reflect.ownKeys(last), require('util').inspect({ a: [1] }, { showHidden: true }));
