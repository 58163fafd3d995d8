// What `Function` makes is instrumented too, and must not show it.
const attempt = (make) => {
  try {
    console.log(make());
  } catch (error) {
    console.log(error.name, error.message);
  }
};
const add = new Function('a, b = a', '{ c } = { c: 1 }', '// sum\nreturn a + b + c');
console.log(add(1), add.name, add.length, String(add), Object.getOwnPropertyNames(add));
attempt(() => Function('return this')() === globalThis);
attempt(() => Function('"use strict"; return [this, typeof anonymous, typeof require, eval("1 + 1")]')());
attempt(() => Function('o', 'o.missing.call()')({}));
attempt(() => Function('o', 'return o.size()')({ size: 1 }));
attempt(() => Function('/*', '*/){'));
attempt(() => Function('return new Error().stack.split("\\n")[1].match(/>:(\\d+):/)[1]')());
attempt(() => Function('\n\nreturn new Error().stack.split("\\n")[1].match(/>:(\\d+):/)[1]')());
attempt(() => Function({ toString: () => 'return 7' })());
attempt(() => new (class extends Function {})('return 8')());
Function('name', 'return import(name)')('node:path').then(({ sep }) => console.log(sep));
