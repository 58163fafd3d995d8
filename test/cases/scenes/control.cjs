const see = () => {};

{
  const kind = 'other'; //+
  let price = 0; //-
  switch (kind) { //+
    default:
      price = 9; //+
      break;
    case 'tea': //+
      price = 1; //-
  }
  see(price); //? price
}

{
  const mode = 1; //-
  let a = 0; //-
  switch (mode) { //-
    case 1:
      a = 1; //-
      break;
  }
  const after = 5; //+
  see(after); //? after
}

{
  const wanted = 3; //+
  function find(list) {
    for (const item of list) { //+
      if (item === wanted) return 'found'; //+
    }
    return 'missing'; //+
  }
  see(find([1, 2])); //? find([1, 2])
}

{
  const bad = true; //+
  function check() {
    if (bad) throw 'no'; //+
  }
  function attempt() {
    try {
      check(); //+
      return 'fine';
    } catch {
      see(0); //-
    }
    return 'recovered'; //+
  }
  see(attempt()); //? attempt()
}

{
  const stop = true; //-
  let cleaned = 0; //-
  (function () {
    try {
      if (stop) return; //-
    } finally {
      cleaned = 1; //+
    }
  })();
  see(cleaned); //? cleaned
}

{
  let n = 0; //+
  let other = 0; //-
  for (;;) {
    other++; //-
    if (++n > 2) break; //+
  }
  see(n); //? n
}

{
  const skip = false; //+
  let value = 0; //-
  block: {
    if (skip) break block; //+
    value = 1; //+
  }
  see(value); //? value
}

{
  const enabled = true; //+
  let count = 0; //+
  const hooks = { run: () => count++ }; //+
  enabled && hooks.run?.(); //+
  hooks.missing?.(count++); //-
  see(count); //? count
}

{
  const rate = 2; //+
  const other = 3; //-
  class Tariff {
    static base;
    static {
      Tariff.base = rate; //+
      Tariff.extra = other; //-
    }
  }
  see(Tariff.base); //? Tariff.base
}

{
  const width = 2; //+
  const height = 3; //-
  const fallback = 4; //+
  const area = ({ width, depth = fallback }, [first] = [1]) => width * depth * first; //+
  see(area({ width, height })); //? area({ width, height })
}

{
  const seed = 1; //+
  const unused = 2; //-
  function* steps(from = seed, { by } = { by: 1, unused }) { //+
    yield from + by; //+
  }
  const [first] = steps(); //+
  see(first); //? first
}

{
  const key = Symbol('key'); //+
  const box = {}; //+
  box[key] = 1; //+
  box[Symbol('key')] = 2; //-
  see(box[key]); //? box[key]
}

{
  const base = { size: 1 }; //+
  const child = Object.create(base); //+
  child.size = 2; //-
  delete child.size; //+
  see(child.size); //? child.size
}

{
  function Shape() {}
  Shape.prototype.area = () => 1; //-
  const shape = new Shape(); //+
  shape.area();
  Shape.prototype.area = () => 2; //+
  see(shape.area()); //? shape.area()
}

{
  const a = 'x'; //-
  const b = 'y'; //+
  let last; //-
  [a, b].forEach((item) => { //+
    last = item; //+
  });
  see(last); //? last
}

{
  const prices = new Map(); //+
  prices.set('tea', 1); //-
  prices.set('pot', 2); //+
  let last; //-
  prices.forEach((price) => (last = price)); //+
  see(last); //? last
}

{
  const first = 1; //-
  const second = 2; //+
  const list = [first, second]; //+
  list.push(3); //-
  const [, copy] = list.concat([4]).slice(0, 2); //+
  see(copy); //? copy
}

{
  const stack = []; //+
  const value = 'payload'; //-
  stack.push(value); //+
  see(stack.length); //? stack.length
}

{
  const secret = 1; //-
  const settings = {}; //+
  settings.debug = secret; //+
  const present = 'debug' in settings; //+
  see(present); //? present
}

{
  const word = 'b a'; //+
  const other = 'c'; //-
  const initial = word.split(' ').sort()[0].toUpperCase(); //+
  other.toUpperCase(); //-
  see(initial); //? initial
}

{
  class Temperature {
    #celsius = 0; //-
    set fahrenheit(degrees) {
      this.#celsius = (degrees - 32) / 1.8; //+
    }
    get celsius() {
      return this.#celsius; //+
    }
  }
  const reading = 212; //+
  const t = new Temperature(); //+
  Object.assign(t, { fahrenheit: reading }); //+
  see(t.celsius); //? t.celsius
}

{
  const message = 'late'; //+
  class Late extends Error {
    constructor(text, code) {
      super(text); //+
      this.code = code; //-
    }
  }
  const code = 7; //-
  const error = new Late(message, code); //+
  see(error.message); //? error.message
}

{
  const first = 'one'; //-
  const second = 'two'; //+
  let last; //-
  process.nextTick((a, b) => (last = b), first, second); //+
  setImmediate(() => see(last)); //? last
}
