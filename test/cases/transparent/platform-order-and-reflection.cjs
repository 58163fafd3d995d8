// Streams, emitters and wrapped functions keep the order of their callbacks, and show nothing but the program's own.
const { AsyncResource } = require('node:async_hooks');
const { EventEmitter, errorMonitor, getEventListeners, once } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable, pipeline } = require('node:stream');
const { callbackify, promisify } = require('node:util');

let ticks = 0;
const log = (...parts) => console.log(ticks, ...parts);
(async () => {
  while (ticks < 300) await ticks++;
})();

const bus = new EventEmitter();
function first() {
  log('first', this === bus, bus.listeners('a').map((each) => each.name), bus.rawListeners('a').length);
  bus.off('a', second);
}
function second(n) {
  log('second', n, bus.listenerCount('a'));
}
bus.on('removeListener', (event, listener) => log('removed', event, listener.name));
bus.once('a', first).on('a', second);
log(bus.emit('a', 1), bus.emit('a', 2), bus.eventNames());
bus.on(errorMonitor, () => log('monitor', bus.listeners('error')[0] === second)).on('error', second);
bus.emit('error', 'oops');
const rejecting = new EventEmitter({ captureRejections: true });
rejecting.on('a', async () => Promise.reject('rejected')).on('error', log);
rejecting.emit('a');
once(bus, 'b').then(log);
bus.emit('b', 1, 2);

bus.on('c', () => log(new Error().stack.includes('at announce')));
(function announce() {
  bus.emit('c');
})();

const target = new EventTarget();
const hear = (event) => log('heard', event.type, getEventListeners(target, 'a')[0] === hear);
target.addEventListener('a', hear);
target.addEventListener('a', hear);
target.dispatchEvent(new Event('a'));
target.removeEventListener('a', hear);
target.dispatchEvent(new Event('a'));

for (const method of [EventEmitter.prototype.emit, Readable.prototype.push, Writable.prototype.end])
  log(method.name, method.length, String(method).slice(0, 24));
log(Duplex.prototype.write === Writable.prototype.write, Object.keys(Writable.prototype));

class Upper extends Transform {
  _transform(chunk, encoding, done) {
    log('transform', String(chunk), Object.hasOwn(this, '_transform'), done.name, done.length);
    done(null, String(chunk).toUpperCase());
  }
  _flush(done) {
    log('flush', Object.hasOwn(this, '_flush'));
    done(null, '.');
  }
}
function write(chunk, encoding, done) {
  log('write', String(chunk), this._write === write);
  process.nextTick(done);
}
const upper = new Upper();
const sink = new Writable({ write, highWaterMark: 1 });
const names = Reflect.ownKeys(upper).length;
async function* letters() {
  try {
    yield 'a';
    yield Promise.resolve('b');
  } finally {
    log('closed');
  }
}
pipeline(letters(), upper, new PassThrough(), sink, (...args) =>
  log('piped', args, sink._write === write, Reflect.ownKeys(upper).length - names),
);
Readable.from([1, Promise.resolve(2), 3])
  .map(async (n) => n * 2)
  .filter((n) => n > 2)
  .toArray()
  .then(log);
Readable.from(letters()).take(1).forEach(log.bind(null, 'taken'));

const source = {
  start(controller) {
    log('start', this === source, source.pull.name);
    controller.enqueue(1);
  },
  pull: (controller) => controller.close(),
};
new ReadableStream(source).getReader().read().then(log);
log(source);

function add(a, b, done) {
  done(null, a + b + this.more);
}
add.label = 'sum';
const promised = promisify(add);
log(promised.name, promised.length, promised.label, AsyncResource.bind(add).length);
promised.call({ more: 1 }, 1, 2).then(log);
callbackify(async function half(n) {
  return n / 2;
})(4, log);
