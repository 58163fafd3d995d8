function messageOf(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
}

module.exports = {
  patterns() {
    const { a, b: [first, , third = 3, ...rest], ...others } = { a: 1, b: [1, 2, undefined, 4], c: 5 };
    const [x, y] = new Set('xy');
    return [a, first, third, ...rest, { ...others }, x, y, Math.max(...rest)];
  },
  loops() {
    let text = '';
    outer: for (const [key, value] of new Map([['k', [1, 2, 3]]])) {
      for (const index in value) {
        if (index > 1) continue outer;
        switch (+index) {
          case 0: text += key;
          default: text += value?.[index] ?? '';
        }
      }
    }
    return text;
  },
  classes() {
    class Base {
      static #made = 0;
      #size = ++Base.#made;
      get size() { return this.#size; }
      set size(size) { this.#size = size; }
    }
    class Derived extends Base {
      constructor(by) { super(); this.size += by; }
      toString() { return `size ${super.size}`; }
    }
    return [`${new Derived(2)}`, new Derived(0) instanceof Base, String.raw`a${1}\n`];
  },
  generators() {
    function* inner() { try { yield* [1, 2]; } finally { yield 3; } }
    const running = inner();
    return [running.next(), running.return(), ...inner()];
  },
  async promises() {
    async function* ticks() { yield 1; yield await Promise.resolve(2); }
    let sum = 0;
    for await (const tick of ticks()) sum += tick;
    const caught = await Promise.reject(new RangeError('no')).catch((error) => error instanceof RangeError);
    return [sum, caught, await Promise.all([1, new Promise((resolve) => resolve(2))])];
  },
  arrays() {
    const list = Array.from({ length: 4 }, (_, i) => 4 - i);
    list.push(list.shift());
    list.splice(1, 1, 7, 8);
    return list.sort((a, b) => a - b).map((n) => [n]).flat().filter((n) => n > 1).concat(list.slice(-1)).join();
  },
  collections() {
    const map = new Map().set('a', { n: 1 });
    const weak = new WeakMap().set(map, new Set([1, 2]));
    map.forEach((value) => weak.get(map).delete(value.n));
    return [map.size, weak.get(map).size, Object.fromEntries(map), JSON.parse(JSON.stringify({ list: [map.get('a')] }))];
  },
  bytes() {
    const bytes = new Uint8Array(8).fill(1);
    bytes.set([2, 3], 1);
    new DataView(bytes.buffer).setUint16(4, 258);
    return bytes.subarray(1)[3] + bytes.length;
  },
  texts: () => ['a-b'.replace(/(\w)-/g, (_, letter) => letter.toUpperCase()), 'a,b'.split(','), new Date(0).getTime()],
  reflection() {
    const proxy = new Proxy(Object.freeze({ a: 1 }), { has: (target, key) => key in target });
    return ['a' in proxy, Object.keys(proxy), Reflect.get(proxy, 'a'), messageOf.bind(null, () => {}).call()];
  },
  refusals: () => [
    messageOf(() => { const { a } = null; }),
    messageOf(() => { const [a] = 5; }),
    messageOf(() => new messageOf.missing()),
  ],
  generated: () => [eval('1 + 1'), new Function('a', 'return a + 1')(2), `${messageOf}`.length],
  stacks() {
    const { prepareStackTrace } = Error;
    let formatted = 0;
    Error.prepareStackTrace = (error, frames) => `${++formatted} ${error.message} ${frames[0].getLineNumber()}`;
    const error = new Error('first');
    JSON.stringify([error, { ...error }, Object.assign({}, error)]);
    error.message = 'second';
    const { stack } = error;
    Error.prepareStackTrace = prepareStackTrace;
    return stack;
  },
  // This many steps fill the tracer's buffers, which it then writes out.
  longRun() {
    let sum = 0;
    for (let i = 0; i < 60_000; i++) sum += i % 3 ? i : 0;
    return sum;
  },
};
