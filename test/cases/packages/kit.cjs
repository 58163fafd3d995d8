// A package with the ways in which libraries handle their users' values.
const DEFAULTS = { unit: 'cm' };

exports.get = (object, path) => path.split('.').reduce((holder, key) => holder[key], object);

exports.isEven = function (n) {
  if (n % 2 === 0) return true;
  return false;
};

exports.select = (list, accepts) => {
  const chosen = [];
  for (let i = 0; i < list.length; i++) if (accepts(list[i])) chosen[chosen.length] = list[i];
  return chosen;
};

exports.fill = (target, source) => {
  for (const key in source) target[key] = source[key];
};

exports.measure = (size, options) => size + { ...DEFAULTS, ...options }.unit;

exports.Cache = class {
  #entries = new Map();
  set(key, value) {
    this.#entries.set(key, { value });
  }
  get(key) {
    return this.#entries.get(key).value;
  }
};

exports.Switch = function () {
  this.isOn = false;
};
exports.Switch.prototype.turn = function (word) {
  if (word === 'on') this.isOn = true;
};

exports.channel = () => {
  const listeners = [];
  return {
    listen: (accepts, listener) => void listeners.push((value) => accepts(value) && listener(value)),
    send: (value) => listeners.forEach((listener) => listener(value)),
  };
};

/** Runs every job in one loop, as the scheduler of a framework does. */
exports.runAll = (jobs) => {
  for (const { run, input } of jobs) if (typeof run(input) === 'undefined') throw new Error('no result');
};

exports.draft = (base, change) => {
  const copy = { ...base };
  change(new Proxy(copy, { set: (target, key, value) => Reflect.set(target, key, value) }));
  return copy;
};

exports.demand = (value) => {
  if (value < 0) throw new RangeError('negative');
};

exports.compare = (a, b, done) => setImmediate(() => (a > b ? done(null, 'first') : done(null, 'second')));

exports.isLonger = async (text, length) => {
  await null;
  if (text.length > length) return true;
  return false;
};

exports.query = (rows) => ({ then: (resolve) => resolve(rows.length) });

exports.above = function* (list, floor) {
  for (const item of list) if (item > floor) yield item;
};

exports.compile = (name) => new Function('row', `return row.${name} * 2;`);

exports.Money = class {
  constructor(cents) {
    this.cents = cents;
  }
  get dollars() {
    return this.cents / 100;
  }
  valueOf() {
    return this.cents;
  }
};

exports.batches = (size) => {
  const items = [];
  let listener;
  return {
    subscribe: (given) => void (listener = given),
    add: (item) => void (items.push(item) >= size && listener(items.splice(0))),
  };
};

let scope;
exports.scoped = (work) => {
  scope = { parent: scope };
  const result = scope.parent ? undefined : work();
  scope = scope.parent;
  return result;
};
