// HTTP between processes. The scenes have what happens within one thread.
import { once } from 'node:events';
import http from 'node:http';
import t from 'tap';
import { run, slice } from '../dist/index.js';
import { openRecording } from '../dist/runners/recordings.js';
import { marksOf } from './support/cases.js';
import { placesOf, project } from './support/project.js';
import { sliceOf } from './support/realm.js';

const SERVER = `import http from 'node:http';
import { json } from 'node:stream/consumers';
const routes = {
  async '/order'(request, response) {
    const { qty } = await json(request); //+ cents
    const cents = qty * 999; //+ cents
    const label = 'tea'; //+ label
    response.statusCode = 200 + 1; //+ status
    response.setHeader('x-user', request.headers['x-user']); //+ user
    response.end(JSON.stringify({ cents, label }));
  },
  '/a'(request, response) {
    const text = 'sa' + 'me'; //+ a
    routes.slow = () => response.end(text);
  },
  '/b'(request, response) {
    const text = 'sam' + 'e'; //+ b
    response.end(text, () => routes.finish());
  },
  finish: () => (routes.slow ? routes.slow() : setImmediate(routes.finish)),
};
const server = http.createServer((request, response) => routes[request.url](request, response));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
`;

const CLIENT = `import { fork } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
const child = fork('server.mjs');
const base = 'http://127.0.0.1:' + (await once(child, 'message'))[0];
const qty = 1 + 1; //+ cents
const coupon = 'none'; //+ nothing
const name = 'ann'; //+ user
const init = { method: 'POST', headers: { 'x-user': name }, body: JSON.stringify({ qty, coupon }) };
const response = await fetch(base + '/order', init);
const { status } = response; //? status
const user = response.headers.get('x-user'); //? user
const { cents } = await response.json(); //? cents
const agent = new http.Agent({ keepAlive: true });
const send = (path, body) => new Promise((done) => http.request(base + path, { agent, method: 'POST', headers: { 'x-user': '' } }, done).end(body));
const [a, b] = await Promise.all([send('/a').then(text), send('/b').then(text)]);
console.log(a); //? a
console.log(b); //? b
const { label } = JSON.parse(await text(await send('/order', '{"qty":5}'))); //? label
child.kill('SIGKILL');
agent.destroy();
const outside = await (await fetch(process.argv[2], init)).text();
`;

const heard = [];
const outside = http.createServer((request, response) => {
  heard.push(request.rawHeaders);
  request.resume().on('end', () => response.end('ok'));
});
await once(outside.listen(0, '127.0.0.1'), 'listening');
t.teardown(() => outside.close().closeAllConnections());
const address = `http://127.0.0.1:${outside.address().port}`;

const files = { 'server.mjs': SERVER, 'client.mjs': CLIENT };
const cwd = project(files);
await run({ cwd, command: ['node', 'client.mjs', address], out: 'a.trace', output: 'ignore' });

t.test('each part of a response leads to its own lines, in both processes', async (t) => {
  const recording = await openRecording(cwd, 'a.trace');
  const marks = marksOf(files);
  const labelled = marks.filter(({ sign }) => sign === '+');
  for (const { place, expression } of marks.filter(({ sign }) => sign === '?')) {
    const found = await sliceOf(recording, { at: `${place}:${expression}` });
    const placesWhere = (test) => labelled.filter(test).map((mark) => mark.place);
    t.strictSame(
      placesWhere((mark) => placesOf(found).includes(mark.place)),
      placesWhere((mark) => mark.expression === expression),
      expression,
    );
    t.notOk(
      found.incomplete.some(({ reason }) => reason === 'the network'),
      `${expression} does not stop at the network`,
    );
  }
});

t.test('a server that is not traced ends the slice, and gets the request of a plain run', async (t) => {
  const line = CLIENT.trimEnd().split('\n').length;
  const { incomplete } = await slice({ cwd, trace: 'a.trace', at: `client.mjs:${line}:outside` });
  t.has(incomplete, [{ file: 'client.mjs', line, reason: 'the network' }]);
  const body = JSON.stringify({ qty: 2, coupon: 'none' });
  await (await fetch(address, { method: 'POST', headers: { 'x-user': 'ann' }, body })).text();
  t.strictSame(heard[0], heard[1]);
});
