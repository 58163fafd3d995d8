import { once } from 'node:events';
import { receiveMessageOnPort, Worker } from 'node:worker_threads';

const rate = 3; //+
const name = 'tax'; //-
const worker = new Worker(new URL('./worker.mjs', import.meta.url), { workerData: { rate, name } }); //+
const [greeting] = await once(worker, 'message');
const tripled = greeting.tripled; //? tripled

const earlier = 5; //-
const later = 5; //+
const answers = [];
await new Promise((done) => {
  worker.on('message', (answer) => answers.push(answer) === 2 && done());
  worker.postMessage(earlier); //-
  worker.postMessage(later); //+
});
const second = answers[1]; //? second

const { port1, port2 } = new MessageChannel();
worker.postMessage({ port: port2 }, [port2]);
const prices = new Map([['tea', 4]]); //+
const note = 'unused'; //-
port1.postMessage({ prices, note }); //+
const event = await new Promise((done) => (port1.onmessage = done));
const price = event.data.price; //? price

const news = new BroadcastChannel('news');
const heard = new Promise((done) => news.addEventListener('message', ({ data }) => done(data.title)));
port1.postMessage('speak');
const title = await heard; //? title

const own = new MessageChannel();
const bytes = new Uint8Array(2);
bytes[1] = 7; //+
const label = 'bytes'; //-
own.port1.postMessage({ label, buffer: bytes.buffer }, [bytes.buffer]); //+
const byte = new Uint8Array(receiveMessageOnPort(own.port2).message.buffer)[1]; //? byte

news.close();
port1.postMessage('stop');
const [code] = await once(worker, 'exit'); //? code
