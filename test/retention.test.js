// A server runs for long, so no model may keep something for each request or chunk that the program has let go of.
import t from 'tap';
import { project, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

const MAIN = `
const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter } = require('node:events');
require('node:v8').setFlagsFromString('--expose-gc');
const collect = require('node:vm').runInNewContext('gc');
const nameOf = (i) => Buffer.alloc(1000, i + ' ').toString();

const uses = {
  stores() {
    const storage = new AsyncLocalStorage();
    for (let i = 0; i < 66_000; i++) storage.run(nameOf(i), () => {});
    return storage;
  },
  events() {
    const emitter = new EventEmitter();
    const listener = () => {};
    for (let i = 0, name; i < 30_000; i++) emitter.once((name = nameOf(i)), listener).emit(name);
    return emitter;
  },
  async chunks() {
    let left = 50;
    const stream = new ReadableStream({ pull: (to) => (left-- > 0 ? to.enqueue(new Uint8Array(1e6)) : to.close()) });
    for await (const chunk of (async function* () { yield* stream; })());
    return stream;
  },
};

async function used() {
  await new Promise((done) => setTimeout(done));
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

(async () => {
  const alive = [];
  const megabytes = {};
  for (const name in uses) {
    const before = await used();
    alive.push(await uses[name]());
    megabytes[name] = ((await used()) - before) / 1e6;
  }
  console.log(JSON.stringify(megabytes));
})();
`;

t.test('what the program has let go of is not kept', SLOW, async (t) => {
  const { stdout } = await whyslice(project({ 'main.cjs': MAIN }), 'run', 'main.cjs', '--out', 'run.trace');
  const megabytes = JSON.parse(stdout);
  for (const name of ['stores', 'events', 'chunks']) t.ok(megabytes[name] < 20, `${name}: ${megabytes[name]} MB`);
});
