// Programs whose call stacks and variables are looked at wherever they say `mark()`.

/** The index has to know every variable that holds a number or a string, but for those after `// unknown:`. */
export const CASES = {
  closures: `
    function counter(start) {
      let count = start;
      return () => { mark(); count += 1; mark(); };
    }
    const a = counter(10), b = counter(500);
    a(); b(); a();
    [a, b, a].forEach((each) => each());
    a.call(null); b.bind(null)();`,
  'closures that read nothing': `
    function box(held) {
      function hoisted() { mark(); }
      return { set(to) { held = to; }, get look() { mark(); return 0; }, set put(to) { held = to; mark(); },
        arrow: () => mark(), hoisted, run() { this.arrow(); hoisted(); later(); function later() { mark(); } } };
    }
    const a = box(1), b = box(2);
    a.set(3); b.look; a.look; b.put = 4; a.arrow(); b.hoisted(); a.run(); b.run();
    const { arrow } = b;
    arrow();`,
  shadowing: `
    const x = 1;
    { const x = 2; mark(); }
    mark();
    { mark(); let x = 3; mark(); }
    { function x() {} mark(); }
    function f(x) { mark(); { let x = 'inner'; var y = x; } mark(); }
    f(4);
    switch (x) { case 1: let z = 5; mark(); }
    mark();`,
  recursion: `
    function down(n) {
      const twice = 2 * n;
      const look = () => mark();
      if (n > 0) down(n - 1);
      look();
      return [1, 2].map((k) => (n > 0 && k > 1 ? down(0) : mark()));
    }
    down(2);`,
  callbacks: `
    [1, 2, 3].map((item) => {
      mark();
      if (item === 1) var first = 'set';
      const half = item / 2;
      mark();
    });
    [3, 1, 2].sort((p, q) => { mark(); return p - q; });
    JSON.stringify([1, 2].map((n) => ({ toJSON() { mark(); const own = n; return own; } })));
    'a b'.replace(/\\w/g, (letter) => mark());`,
  rounds: `
    const later = [];
    for (let i = 0, limit = 3; i < limit; i++) {
      mark();
      const square = i * i;
      later.push(() => mark(), () => { i += 10; mark(); });
    }
    for (const key of ['p', 'q']) for (const index in [0, 0]) later.push(() => mark());
    let n = 0;
    do { mark(); let own = n++; later.push(() => mark()); } while (n < 2);
    for (;;) { const last = n++; later.push(() => mark()); if (last > 2) break; }
    for (var shared = 0; shared < 2; shared++) later.push(() => mark());
    for (const each of later) each();
    for (const each of later) each();`,
  errors: `
    function fail(depth) { if (depth === 0) throw 'deep'; fail(depth - 1); }
    function guard(level) {
      const own = level * 10;
      if (level === 0) fail(2);
      if (level % 2) return guard(level - 1);
      try {
        guard(level - 1);
      } catch (error) {
        mark();
        if (level === 2) throw 'again';
      } finally {
        mark();
      }
      mark();
    }
    guard(4);
    [1, 2].forEach((n) => { try { null.x; } catch ({ name }) { mark(); } mark(); });`,
  classes: `
    function family(tag) {
      class Base {
        field = (mark(), 1);
        bound = () => mark();
        constructor(size) { mark(); }
        method(arg) { mark(); }
        static make() { mark(); }
      }
      return class extends Base {
        constructor(size) { const more = size + 1; super(more); mark(); }
        method(arg) { super.method(arg + 1); mark(); }
      };
    }
    const A = family('a'), B = family('b');
    const a = new A(1), b = new B(2);
    a.method(5); b.method(7); a.bound(); A.make();`,
  parameters: `
    function f({ p, q: [r] = [2] }, s = p + r, ...rest) { const [t, u = 9] = rest; mark(); }
    f({ p: 1 });
    f({ p: 3, q: [4] }, 5, 6);`,
  generators: `
    function* count(from) {
      let at = from;
      while (at < from + 3) { mark(); yield at++; }
      mark();
    }
    function* outer(name) {
      yield* count(name.length);
      mark();
    }
    const a = count(10), b = count(20), c = outer('abc');
    function pull(which) {
      which.next();
    }
    for (let i = 0; i < 4; i++) {
      pull(a);
      b.next();
      pull(c);
    }
    for (const got of count(30)) mark();
    const both = [1, 2].map(function* (n) { const own = n; yield; mark(); yield; mark(); });
    for (const which of [0, 1, 1, 0, 0, 1]) both[which].next();
    const own = { [Symbol.iterator]: () => { let left = 2; return { next() { mark(); return { done: !left-- }; } }; } };
    for (const _ of own);`,
  async: `
    const pause = async (ticks) => { while (ticks-- > 0) await null; };
    async function work(name, ticks) {
      const before = name + '!';
      mark();
      await pause(ticks);
      mark();
      await null;
      const after = name + '?';
      try { await Promise.reject(name); } catch (reason) { mark(); }
      mark();
    }
    work('slow', 5); work('quick', 1);
    [4, 0, 2].map(async (ticks) => {
      await pause(ticks);
      mark();
      await null;
      mark();
      try { await pause(3 - ticks).then(() => { throw ticks; }); } catch (thrown) { mark(); }
      mark();
    });
    async function* feed(from) { for (let i = from; i < from + 2; i++) { await null; yield i; } }
    [1, 5].forEach(async (from) => { for await (const fed of feed(from)) mark(); });`,
  'errors that resume a function': `
    async function wait(n) {
      try { await Promise.reject('no'); } catch (reason) { mark(); }
      mark();
    }
    wait(3); wait(4);
    async function tidy(n) {
      try { await Promise.reject('no'); } finally { mark(); return; }
    }
    tidy(7); tidy(8);
    function* patient(n) {
      try { yield; } catch (reason) { mark(); }
    }
    const a = patient(5), b = patient(6);
    a.next(); b.next();
    b.throw('b');
    a.throw('a');`,
  'a finally that cannot tell whose rejection it follows': `
    // unknown: n
    [1, 2, 3].forEach(async (n) => {
      try { await Promise.reject(n); } finally { mark(); return; }
    });`,
  timers: `
    function start(name) {
      for (let i = 0; i < 2; i++) setImmediate(() => mark());
      Promise.resolve(1).then((one) => mark());
      process.nextTick(function () { mark(); });
    }
    start('first');
    start('second');`,
  listeners: `
    const emitter = new (require('node:events'))();
    function listen(name) {
      emitter.on('go', (times) => { const said = name; mark(); });
    }
    listen('first');
    listen('second');
    emitter.emit('go', 1);
    emitter.emit('go', 2);`,
  'listeners that cannot be told apart': `
    // unknown: name
    const emitter = new (require('node:events'))();
    function listen(name) {
      emitter.on('go', () => { name = 'heard'; });
      emitter.on('go', () => mark());
      return () => mark();
    }
    const first = listen('first'), second = listen('second');
    emitter.emit('go');
    first();`,
};

/** A program of nested functions and blocks that all use the same few names. `random(n)` gives a number below `n`. */
export function generated(random) {
  let serial = 0;
  const pick = (list) => list[random(list.length)];
  const some = (count, make) => Array.from({ length: count }, make).join('\n');
  const [name, value] = [() => pick(['a', 'b', 'c']), () => 'tick++'];
  function block(depth, kind, declared = '') {
    const own = ['a', 'b', 'c'].filter((each) => each !== declared && random(3) === 0);
    return `{\n${own.map((each) => `let ${each} = ${value()};\n`).join('')}${some(1 + random(3), () => statement(depth, kind))}\nmark();\n}`;
  }
  function statement(depth, kind) {
    const [own, id, inner] = [name(), ++serial, depth - 1];
    const simple = [
      () => 'mark();',
      () => `${own} = ${value()};`,
      () => `${own} += 1000;`,
      () => `if (fuel-- > 0) kept[tick++ % kept.length](${value()});`,
      () => 'if (fuel-- > 0 && idle.length) { const it = idle.shift(); try { it.next(); } finally { idle.push(it); } }',
      () => ({ generator: 'yield;', async: pick(['await null;', 'await pause(tick++ % 3);']) })[kind] ?? 'mark();',
    ];
    const nested = [
      () => block(inner, kind),
      () => `if (tick++ % 2) ${block(inner, kind)}`,
      () => `for (let i = 0; i < 2; i++) ${block(inner, kind)}`,
      () => `for (let ${own} of [${value()}, ${value()}]) ${block(inner, kind)}`,
      () => `kept.push((${own}) => ${block(inner, 'plain', own)});`,
      () => `f${id}(${value()});\nkept.push(f${id});\nfunction f${id}(${own}) ${block(inner, 'plain', own)}`,
      () => `{ const o = { m(${own}) ${block(inner, 'plain', own)} };\nkept.push((n) => o.m(n)); }`,
      () => `[${value()}, ${value()}].forEach((${own}) => ${block(inner, 'plain', own)});`,
      () => `[${value()}, ${value()}].forEach(async (${own}) => ${block(inner, 'async', own)});`,
      () => `idle.push((function* (${own}) ${block(inner, 'generator', own)})(${value()}));`,
      () =>
        `try { ${block(inner, kind)}\n[1].map(() => { throw ${value()}; }); } catch (${own}) ${block(inner, kind, own)}`,
    ];
    return pick(depth > 0 && random(3) > 0 ? nested : simple)();
  }
  return `let tick = 0, fuel = 40, a = -1, b = -2, c = -3;
    const kept = [() => {}], idle = [];
    const pause = async (ticks) => { while (ticks-- > 0) await null; };
    ${some(4, () => statement(3, 'plain'))}
    for (const each of [...kept].slice(0, 20)) each(${value()});
    for (let i = 0; i < 20 && idle.length; i++) { const it = idle.shift(); it.next(); idle.push(it); }
    mark();`;
}
