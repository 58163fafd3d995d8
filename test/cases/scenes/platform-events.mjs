import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { EventEmitter, on, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { callbackify, promisify } from 'node:util';
const see = () => {};

{
  const status = 200; //+
  const body = 'text'; //-
  const path = '/'; //-
  function get(where, done) {
    setImmediate(() => done(null, status, body, where)); //+
  }
  see(await promisify(get)(path)); //? await promisify(get)(path)
}

{
  const factor = 3; //+
  const other = 4; //-
  const meter = {
    factor, //+
    scale(n, unused, done) {
      done(null, n * this.factor); //+
    },
  };
  const n = 2; //+
  const scaled = await promisify(meter.scale).call(meter, n, other); //+
  see(scaled); //? scaled
}

{
  const code = 'E_FULL'; //+
  const fail = promisify((done) => setImmediate(done, new Error(code))); //+
  const text = await fail().catch((error) => error.message); //+
  see(text); //? text
}

{
  const a = 1; //+
  const b = 2; //-
  const first = callbackify(async (x, y) => (see(y), x + 1)); //+
  const got = await new Promise((resolve) => first(a, b, (error, value) => resolve(value))); //+
  see(got); //? got
}

{
  const early = 'early'; //+
  const late = 'late'; //-
  const first = await Promise.race([sleep(30, late), sleep(1, early)]); //+
  see(first); //? first
}

{
  const storage = new AsyncLocalStorage();
  const ann = 'ann'; //-
  const bob = 'bob'; //+
  const who = async () => (await null, storage.getStore()); //+
  const both = await Promise.all([storage.run(ann, who), storage.run(bob, who)]); //+
  see(both[1]); //? both[1]
}

{
  const a = 1; //-
  const b = 2; //+
  const resource = new AsyncResource('job');
  const second = AsyncResource.bind((x, y) => y); //+
  const run = resource.runInAsyncScope.bind(resource, second, null); //+
  const got = run(a, b); //+
  see(got); //? got
}

{
  const bus = new EventEmitter();
  const a = 1; //-
  const b = 2; //+
  const later = 3; //-
  setImmediate(() => {
    bus.emit('ready', a, b); //+
    bus.emit('ready', a, later); //-
  });
  const [, got] = await once(bus, 'ready'); //+
  see(got); //? got
}

{
  const bus = new EventEmitter();
  const ticks = on(bus, 'tick'); //+
  bus.emit('tick', 1); //-
  bus.emit('tick', 2); //+
  bus.emit('tick', 3); //-
  let last;
  await ticks.next();
  for await (const [n] of ticks) {
    last = n; //+
    break;
  }
  see(last); //? last
}

{
  const bus = new EventEmitter();
  const prefix = '#'; //+
  const a = 1; //+
  const b = 2; //-
  let label;
  function name(start, n) {
    label = start + n; //+
  }
  bus.once('made', name.bind(null, prefix)); //+
  bus.emit('made', a, b); //+
  bus.emit('made', b); //-
  see(label); //? label
}

{
  const bus = new EventEmitter();
  const a = 1; //+
  const b = 2; //-
  const next = new Promise((resolve) => bus.once('value', resolve)); //+
  bus.emit('other', b); //-
  bus.emit('value', a); //+
  see(await next); //? await next
}

{
  const target = new EventTarget();
  const price = 5; //+
  const other = 6; //-
  let seen;
  target.addEventListener('sold', (event) => (seen = event.detail.price)); //+
  target.addEventListener('lost', see); //-
  target.dispatchEvent(new CustomEvent('sold', { detail: { price, other } })); //+
  see(seen); //? seen
}

{
  const target = new EventTarget();
  const isLocked = true; //+
  const guard = {
    handleEvent(event) {
      if (isLocked) event.preventDefault(); //+
    },
  };
  target.addEventListener('close', guard);
  const mayClose = target.dispatchEvent(new Event('close', { cancelable: true })); //+
  see(mayClose); //? mayClose
}

{
  const target = new EventTarget();
  const n = 7; //+
  setImmediate(() => target.dispatchEvent(new CustomEvent('n', { detail: n }))); //+
  const [event] = await once(target, 'n'); //+
  see(event.detail); //? event.detail
}

{
  const user = new AbortController(); //+
  const idle = new AbortController();
  const why = 'cancelled'; //+
  const signal = AbortSignal.any([idle.signal, user.signal]); //+
  let heard;
  signal.addEventListener('abort', () => (heard = signal.reason)); //+
  user.abort(why); //+
  idle.abort('too late'); //-
  see(heard); //? heard
}

{
  const controller = new AbortController();
  const why = 'unused'; //-
  const isSlow = true; //+
  if (isSlow) controller.abort(why); //+
  see(controller.signal.aborted); //? controller.signal.aborted
}

{
  const controller = new AbortController();
  const isSlow = true; //+
  let outcome = 'done'; //-
  setImmediate(() => isSlow && controller.abort()); //+
  try {
    await sleep(5000, 0, { signal: controller.signal });
  } catch (error) {
    outcome = error.name; //+
  }
  see(outcome); //? outcome
}

{
  const controller = new AbortController();
  const why = 'closed'; //+
  controller.abort(why); //+
  let caught;
  try {
    controller.signal.throwIfAborted(); //+
  } catch (reason) {
    caught = reason; //+
  }
  see(caught); //? caught
}

{
  const limit = 1; //+
  const signal = AbortSignal.timeout(limit); //+
  await sleep(20); //-
  see(signal.aborted); //? signal.aborted
}
