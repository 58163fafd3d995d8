// An operator or a bare name fails between two steps. The keys are model-labelled: `//!` is the line that is blamed,
// `//+` is in its slice, and `//-` is not.
const test = require('node:test');

test('a misspelt name', () => {
  const run = (width, isWide) => {
    const height = width + 1; //+
    if (isWide) { //+
      console.log(); //-
      return widht * height; //!
    }
  };
  return run(4, true);
});

test('a variable before its declaration', () => {
  const run = () => {
    const other = [1]; //-
    const twice = late * 2; //!
    const late = 1; //-
  };
  return run();
});

test('an assignment to a constant', () => {
  const run = (n) => {
    const total = 1; //+
    const more = n + 1; //+
    const other = 0; //-
    total = more; //!
  };
  return run(1);
});

test('a BigInt among numbers', () => {
  const run = (order) => {
    function big() {
      return 10n; //+
    }
    const other = 0; //-
    return big() + order.price; //!
  };
  return run({ price: 4 });
});

test('instanceof', () => {
  const run = (value) => {
    const Kind = 5; //+
    const other = 0; //-
    if (value instanceof Kind) return; //!
  };
  return run({});
});

test('in', () => {
  const run = () => {
    const box = 5; //+
    const other = 0; //-
    return 'a' in box; //!
  };
  return run();
});

test('a symbol in a template', () => {
  const run = (key) => {
    const other = 0; //-
    return `key ${key}`; //!
  };
  return run(Symbol());
});

test('an error that is thrown again', () => {
  const run = (n) => {
    const base = BigInt(n); //+
    const isStrict = n > 0; //+
    try {
      const other = 0; //-
      return base + 1; //!
    } catch (error) {
      if (isStrict) throw error; //+
    }
  };
  return run(1);
});

test('a callback', () => {
  const run = () => {
    const list = [1, 2n]; //+
    list.map((item) => { //+
      const other = 0; //-
      return item * 2; //!
    });
  };
  return run();
});

test('an async function', () => {
  const run = () => {
    return (async () => {
      const got = await 1; //+
      const other = 0; //-
      return got + missing; //!
    })();
  };
  return run();
});

test('recursion', () => {
  const run = () => {
    (function power(n) {
      let factor = n;
      if (n === 2) factor = 2n; //+
      if (n === 0) return 1; //+
      const other = 0; //-
      return power(n - 1) * factor; //!
    })(3);
  };
  return run();
});

test('a built-in', () => {
  const run = () => {
    const big = 1n; //+
    const other = 0; //-
    return Math.abs(big); //!
  };
  return run();
});
