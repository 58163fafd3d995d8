// Every global, method and getter of the language counts its uses, and so do the functions of some of Node's modules.
// Under whyslice each feature must use the same ones, as often, as it does alone.
const { syncBuiltinESMExports } = require('node:module');
const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const print = console.log;
const names = require('node:vm').runInNewContext('Object.getOwnPropertyNames(globalThis)');
// A replaced `eval` would no longer be a direct one.
const globals = [...names, 'process', 'Buffer', 'URL', 'setInterval', 'performance'].filter((name) => name !== 'eval');
const iterators = [[].keys(), new Map().keys(), new Set().keys(), ''[Symbol.iterator](), (function* () {})()];

const owners = new Map();
function collect(owner, name) {
  if (Object(owner) !== owner || owner === globalThis || owners.has(owner)) return;
  owners.set(owner, name);
  collect(getOwnPropertyDescriptor(owner, 'prototype')?.value, `${name}.prototype`);
  collect(getPrototypeOf(owner), `(above ${name})`);
}
for (const name of names) collect(globalThis[name], name);
for (const iterator of iterators) collect(getPrototypeOf(iterator), `${iterator}`);
for (const name of ['url', 'util', 'vm', 'v8', 'async_hooks']) owners.set(require(name), name);

// Node's own `fs` reads the first two when whyslice uses a file. The last is meant to be replaced, and has a feature.
const UNCOUNTED = /Uint8Array.prototype\).(length|byteLength)$|prepareStackTrace/;
let counts;
const count = (name) => void (counts && (counts[name] = (counts[name] ?? 0) + 1));
const counting = (name, method) =>
  function (...args) {
    count(name);
    return apply(method, this, args);
  };
const changes = [];
for (const [owner, title] of owners) {
  for (const key of ownKeys(owner)) {
    const { value, get, configurable } = getOwnPropertyDescriptor(owner, key);
    const name = `${title}.${String(key)}`;
    if (!configurable || key === 'constructor' || /\.[A-Z]\w*$/.test(name) || UNCOUNTED.test(name)) continue;
    if (get) changes.push([owner, key, { get: counting(name, get) }]);
    else if (typeof value === 'function') changes.push([owner, key, { value: counting(name, value) }]);
  }
}
for (const name of globals) {
  const value = globalThis[name];
  if (Object(value) === value) changes.push([globalThis, name, { get: () => (count(name), value) }]);
}
for (const type of [Error, RangeError, Promise, Uint8Array]) {
  changes.push([type, Symbol.hasInstance, { value: counting('instanceof', Function.prototype[Symbol.hasInstance]) }]);
}
for (const [owner, key, descriptor] of changes) defineProperty(owner, key, descriptor);
syncBuiltinESMExports();

async function main(features) {
  for (const [name, feature] of Object.entries(features)) {
    const used = (counts = { __proto__: null });
    const result = await feature();
    counts = undefined;
    print(name, result, used);
  }
}
setImmediate(main, { loading: () => require('./loaded-late.cjs'), ...require('./features.cjs') });
