import { parentPort, workerData } from 'node:worker_threads';

const tripled = workerData.rate * 3; //+
const shouted = workerData.name.toUpperCase(); //-
parentPort.postMessage({ tripled, shouted }); //+

parentPort.on('message', (message) => {
  if (typeof message !== 'number') return serve(message.port);
  parentPort.postMessage(message * 2); //+
});

function serve(port) {
  port.onmessage = ({ data }) => {
    if (data === 'speak') return speak();
    if (data === 'stop') return stop();
    const price = data.prices.get('tea') + 1; //+
    const echo = data.note; //-
    port.postMessage({ price, echo }); //+
  };
}

function speak() {
  const news = new BroadcastChannel('news');
  const title = 'Rain'; //+
  const body = 'All day'; //-
  news.postMessage({ title, body }); //+
  news.close();
}

// The message of the next scene stays in one thread.

function stop() {
  const code = 1 + 2; //+
  process.exit(code); //+
}
