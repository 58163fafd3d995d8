// `assert` quotes the failed expression from the source, and `new` is reported at its keyword.
const assert = require('assert');
const stock = { bolts: 3 };
try { assert(stock.bolts > 4); } catch (e) { console.log(e.message, e.generatedMessage); }
try { assert(stock.nuts, 'no nuts'); } catch (e) { console.log(e.message, e.generatedMessage); }
const check =
  () => assert.ok(stock.bolts === 0);
try { check(); } catch (e) { console.log(e.message); }
console.log(/:\d+:\d+/.exec(new Error('here').stack)[0]);
