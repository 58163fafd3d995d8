import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { compose, PassThrough, pipeline, Readable, Transform, Writable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { finished, pipeline as run } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
const see = () => {};

{
  const a = 1; //-
  const b = 1; //+
  const c = 1; //-
  const got = [];
  const stream = Readable.from([a, b, c]); //+
  stream.on('data', (n) => got.push(n)); //+
  await once(stream, 'end');
  see(got[1]); //? got[1]
}

{
  const stream = new Readable({ read() {} });
  stream.push('ab'); //-
  stream.push('cd'); //+
  stream.push('ef'); //+
  stream.push('gh'); //-
  stream.read(2);
  const middle = stream.read(3).toString(); //+
  see(middle); //? middle
}

{
  const stream = new PassThrough({ encoding: 'utf8' });
  const got = [];
  stream.on('data', (part) => got.push(part)); //+
  stream.write('a'); //-
  stream.write(Buffer.from([0xc3])); //+
  stream.write(Buffer.from([0xa9])); //+
  stream.end('z'); //-
  await finished(stream);
  see(got[1]); //? got[1]
}

{
  const a = 1; //-
  const b = 2; //+
  const rate = 10; //+
  class Scale extends Transform {
    constructor() {
      super({ objectMode: true });
    }
    _transform(n, encoding, done) {
      setImmediate(() => done(null, n * rate)); //+
    }
  }
  const got = [];
  const sink = new Writable({
    objectMode: true,
    write(n, encoding, done) {
      got.push(n); //+
      setImmediate(done);
    },
  });
  await finished(Readable.from([a, b, a]).pipe(new Scale()).pipe(sink)); //+
  see(got[1]); //? got[1]
}

{
  const a = 1; //+
  const b = 2; //+
  let sum = 0; //+
  const total = new Transform({
    objectMode: true,
    transform(n, encoding, done) {
      sum += n; //+
      done();
    },
    flush(done) {
      done(null, sum); //+
    },
  });
  const [got] = await Readable.from([a, b]).pipe(total).toArray(); //+
  see(got); //? got
}

{
  const start = 5; //+
  class Counter extends Readable {
    next = start; //+
    _read() {
      this.push(this.next < 8 ? this.next++ : null); //+
    }
  }
  let last;
  for await (const n of new Counter({ objectMode: true })) last = n; //+
  see(last); //? last
}

{
  const batches = [];
  const sink = new Writable({ objectMode: true, writev: (batch, done) => (batches.push(batch), done()) }); //+
  sink.cork();
  const a = 'a'; //-
  sink.write(a);
  sink.write('b'); //+
  sink.uncork();
  see(batches[0][1].chunk); //? batches[0][1].chunk
}

{
  const a = 'a'; //-
  const b = 'b'; //+
  const got = [];
  await run(
    [a, b], //+
    new PassThrough({ objectMode: true }),
    async function* (letters) {
      for await (const letter of letters) yield letter.toUpperCase(); //+
    },
    new Writable({ objectMode: true, write: (letter, encoding, done) => (got.push(letter), done()) }), //+
  );
  see(got[1]); //? got[1]
}

{
  const a = 1; //-
  const b = 2; //+
  async function* numbers() {
    yield a; //-
    yield b; //+
  }
  async function lastOf(items) {
    let last;
    for await (const item of items) last = item; //+
    return last; //+
  }
  const got = await new Promise((resolve) => pipeline(Readable.from(numbers()), lastOf, (_, last) => resolve(last))); //+
  see(got); //? got
}

{
  const a = 1; //-
  const b = 2; //+
  const doubled = compose(async function* (items) {
    for await (const n of items) yield n * 2; //+
  }, new PassThrough({ objectMode: true }));
  const got = await Readable.from([a, b]).pipe(doubled).toArray(); //+
  see(got[1]); //? got[1]
}

{
  const a = 1; //-
  const b = 2; //-
  const c = 3; //+
  const d = 4; //-
  const least = 2; //+
  const got = await Readable.from([a, b, c, d]) //+
    .filter(async (n) => n >= least) //+
    .drop(1)
    .map(async (n) => n * 2) //+
    .flatMap((n) => [0, n]) //+
    .take(2)
    .toArray();
  see(got[1]); //? got[1]
}

{
  const a = 1; //+
  const b = 2; //+
  const start = 0; //+
  const sum = await Readable.from([a, b]).reduce((total, n) => total + n, start); //+
  see(sum); //? sum
}

{
  const a = 1;
  const b = 2; //+
  const c = 3; //-
  const found = await Readable.from([a, b, c]).find((n) => n > 1); //+
  see(found); //? found
}

{
  const price = 5; //+
  const name = 'tea'; //-
  const stream = new PassThrough();
  const body = Buffer.from(JSON.stringify({ price, name })); //+
  stream.write(body.subarray(0, 4)); //+
  stream.end(body.subarray(4)); //+
  const order = await json(stream); //+
  see(order.price); //? order.price
}

{
  const price = 5; //+
  const name = 'tea'; //-
  const parts = [];
  const stream = new PassThrough().end(JSON.stringify({ price, name })); //+
  for await (const part of stream) parts.push(part); //+
  const order = JSON.parse(Buffer.concat(parts).toString()); //+
  see(order.price); //? order.price
}

{
  const lines = [];
  const first = 'one\r\n'; //-
  const second = 'tw'; //+
  const third = 'o\n'; //+
  const fourth = 'three'; //-
  for await (const line of createInterface({ input: Readable.from([first, second, third, fourth]) })) lines.push(line); //+
  see(lines[1]); //? lines[1]
}

{
  const word = 'abc'; //+
  const copy = await text(Readable.from([word]).pipe(createGzip()).pipe(createGunzip())); //+
  see(copy); //? copy
}

{
  const limit = 1; //+
  const check = new Transform({
    objectMode: true,
    transform(n, encoding, done) {
      done(n > limit ? new RangeError('too large') : null); //+
    },
  });
  const problem = await new Promise((resolve) => Readable.from([2]).pipe(check).on('error', resolve)); //+
  see(problem.message); //? problem.message
}

{
  const stream = new PassThrough();
  const isStale = true; //+
  if (isStale) stream.destroy(); //+
  see(stream.destroyed); //? stream.destroyed
}

{
  const a = 1; //-
  const b = 2; //+
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(a); //-
      controller.enqueue(b); //+
      controller.close(); //-
    },
  });
  const reader = stream.getReader(); //+
  await reader.read(); //-
  const { value } = await reader.read(); //+
  see(value); //? value
}

{
  const a = 1; //-
  const b = 2; //+
  const rate = 3; //+
  class Scale extends TransformStream {
    constructor() {
      super({ transform: (n, controller) => controller.enqueue(n * rate) }); //+
    }
  }
  const [left, right] = ReadableStream.from([a, b]).pipeThrough(new Scale()).tee(); //+
  for await (const n of left) see(n); //-
  const got = [];
  await right.pipeTo(new WritableStream({ write: (n) => void got.push(n) })); //+
  see(got[1]); //? got[1]
}

{
  const pair = new TransformStream();
  const writer = pair.writable.getWriter();
  writer.write('é'); //-
  writer.write('b'); //+
  writer.close();
  const got = [];
  const decoded = pair.readable.pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream());
  for await (const part of decoded) got.push(part); //+
  see(got[1]); //? got[1]
}

{
  const a = 'a'; //-
  const b = 'b'; //+
  const got = await Readable.fromWeb(Readable.toWeb(Readable.from([a, b])), { objectMode: true }).toArray(); //+
  see(got[1]); //? got[1]
}

{
  const stream = new Readable({ read() {} });
  const word = 'abc'; //+
  stream.push(word); //+
  see(stream.readableLength); //? stream.readableLength
}

{
  const a = 1; //-
  const b = 2; //+
  async function* all() {
    yield* Readable.from([a, b]); //+
  }
  const got = [];
  for await (const n of all()) got.push(n); //+
  see(got[1]); //? got[1]
}

{
  const isBroken = true; //+
  let hasFailed = false; //-
  const sink = new Writable({ write: (chunk, encoding, done) => done(isBroken ? new Error('full') : null) }); //+
  sink.on('error', () => (hasFailed = true)).write('a'); //+
  await new Promise((resolve) => sink.on('close', resolve));
  see(hasFailed); //? hasFailed
}

{
  const bytes = Buffer.alloc(1);
  bytes[0] = 97; //+
  async function* parts() {
    yield bytes; //+
  }
  const letter = await text(parts()); //+
  see(letter); //? letter
}
