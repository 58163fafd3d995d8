// A reading that is aborted fails with the program's own reason, which need not be fit for JSON.
import { once } from 'node:events';
import http from 'node:http';

const server = http.createServer((request, response) => response.write('['));
await once(server.listen(0, '127.0.0.1'), 'listening');
const circular = {};
circular.self = circular;
for (const reason of [circular, { toJSON: () => console.log('written') }, 1n]) {
  const controller = new AbortController();
  const response = await fetch(`http://127.0.0.1:${server.address().port}`, { signal: controller.signal });
  const reading = response.json().catch((error) => error);
  controller.abort(reason);
  console.log(typeof (await reading));
}
server.close().closeAllConnections();
