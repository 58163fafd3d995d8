const see = () => {};

{
  const a = 1; //-
  const b = 2; //+
  const second = (...rest) => rest[1]; //+
  see(second(...[a, b])); //? second(...[a, b])
}

{
  function alias(x) {
    x = 5; //+
    return arguments[0]; //+
  }
  const given = 1; //-
  see(alias(given)); //? alias(given)
}

{
  let x = 1; //+
  const bump = () => {
    x = 10; //-
    return 0; //+
  };
  const sum = x + bump(); //+
  see(sum); //? sum
}

{
  const other = 'b'; //-
  const inputs = []; //+
  inputs[0] = 'a'; //+
  inputs[1] = other;
  const readers = [];
  for (const input of inputs) readers.push(() => input); //+
  see(readers[0]()); //? readers[0]()
}

{
  const a = 1; //-
  const b = 2; //+
  const { a: dropped, ...rest } = { a, b }; //+
  let [p, q] = [dropped, rest.b]; //+
  [p, q] = [q, p]; //+
  see(p); //? p
}

{
  const cents = 250; //+
  const money = {
    valueOf() {
      return cents; //+
    },
  };
  const doubled = money * 2; //+
  see(doubled); //? doubled
}

{
  let base = 1; //-
  const box = {};
  Object.defineProperty(box, 'twice', { get: () => base * 2 }); //+
  base = 4; //+
  const copy = { ...{ get n() { return box.twice; } } }; //+
  see(copy.n); //? copy.n
}

{
  const store = { a: 1 }; //+
  const proxy = new Proxy(store, { get: (target, key) => target[key] * 2 }); //+
  store.a = 3; //+
  store.b = 4; //-
  see(proxy.a); //? proxy.a
}

{
  const first = 1; //-
  const second = 2; //+
  function* inner() {
    yield first;
    yield second; //+
  }
  function* outer() {
    yield* inner(); //+
  }
  const all = [...outer()]; //+
  see(all[1]); //? all[1]
}

{
  function* echo() {
    const got = yield 0; //+
    yield got * 2; //+
  }
  const generator = echo(); //+
  generator.next();
  const sent = 21; //+
  see(generator.next(sent).value); //? generator.next(sent).value
}

{
  const table = {}; //+
  table.wanted = 1; //+
  table.gone = 2; //-
  delete table.gone;
  let names = ''; //+
  for (const name in table) names += name; //+
  see(names); //? names
}

{
  const user = { address: null }; //+
  const unrelated = 3; //-
  let state = 'fine'; //-
  try {
    see(unrelated);
    see(user.address.city); //+
  } catch {
    state = 'broken'; //+
  }
  see(state); //? state
}

{
  const text = '{'; //+
  let reason = ''; //-
  try {
    JSON.parse(text); //+
  } catch ({ message }) {
    reason = message; //+
  }
  see(reason); //? reason
}

{
  function guarded(n) {
    try {
      return n * 2; //+
    } finally {
      see(Math.abs(-1)); //-
    }
  }
  see(guarded(2)); //? guarded(2)
}

{
  const start = 1; //+
  const label = 'x'; //-
  class Base {
    tag = label; //-
    constructor(n) {
      this.n = n; //+
    }
  }
  class Derived extends Base {
    twice = this.n * 2; //+
  }
  see(new Derived(start).twice); //? new Derived(start).twice
}

{
  const options = { retries: 0 }; //+
  options.retries ||= 3; //+
  options.retries ??= 4;
  see(options.retries); //? options.retries
}

{
  const name = 'Ada'; //+
  const title = 'Countess'; //-
  const first = (strings, value) => strings[0] + value; //+
  see(first`Hi ${name} ${title}`); //? first`Hi ${name} ${title}`
}

{
  globalThis.shared = 1; //-
  shared = 2; //+
  see(globalThis.shared); //? globalThis.shared
}
