// A loop's variable is never initialised as its source sees it, and `return` is looked up once.
let probe;
for (let x of [(probe = () => typeof x)]);
try { probe(); } catch (e) { console.log(e.name); }
let lookups = 0;
const endless = { [Symbol.asyncIterator]: () => ({ next: () => ({}), get return() { lookups++; return null; } }) };
(async () => { for await (const item of endless) break; console.log(lookups); })();
