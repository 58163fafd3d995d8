import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
const see = () => {};
async function served(handle, use) {
  const server = http.createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const result = await use(`http://127.0.0.1:${server.address().port}`);
  server.close().closeAllConnections();
  return result;
}

{
  function handle(request, response) {
    const total = 400 * 9; //+
    const name = 'tea'; //-
    response.statusCode = 201; //-
    response.setHeader('x-shop', 'north'); //-
    response.end(JSON.stringify({ name, total })); //+
  }
  const { total } = await served(handle, async (base) => (await fetch(base)).json()); //+
  see(total); //? total
}

{
  function handle(request, response) {
    const status = 400 + 4; //+
    const message = 'no such item'; //-
    const shop = 'north'; //-
    response.writeHead(status, { 'x-shop': shop }); //+
    response.end(message); //-
  }
  const { status } = await served(handle, fetch);
  see(status); //? status
}

{
  function handle(request, response) {
    response.setHeader('Retry-After', String(60 * 12)); //+
    response.setHeader('x-shop', 'north'); //-
    const message = 'busy'; //-
    response.end(message);
  }
  const { headers } = await served(handle, (base) => new Promise((resolve) => http.get(base, resolve)));
  see(headers['retry-after']); //? headers['retry-after']
}

{
  const waiting = [];
  function handle(request, response) {
    waiting.push({ url: request.url, response });
    if (waiting.length < 2) return;
    for (const { url, response: each } of waiting.reverse()) {
      if (url === '/a')
        each.end(JSON.stringify({ n: 1 + 1 })); //+
      else each.end(JSON.stringify({ n: 4 / 2 })); //-
    }
  }
  const use = (base) => Promise.all(['a', 'b'].map(async (path) => (await fetch(`${base}/${path}`)).json()));
  const [first] = await served(handle, use);
  see(first.n); //? first.n
}

{
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const handle = (request, response) => response.end(request.headers['x-user']); //+
  const ask = (base, headers) => new Promise((resolve) => http.get(base, { agent, headers }, resolve)).then(text);
  const earlier = 'ann'; //-
  const later = 'bob'; //+
  const other = 'en'; //-
  const use = (base) => Promise.all([ask(base, { 'x-user': earlier }), ask(base, { 'X-User': later, other })]);
  const [, user] = await served(handle, use);
  see(user); //? user
}

{
  const qty = 2; //+
  const coupon = 'none'; //-
  let order;
  const handle = async (request, response) => response.end(void (order = await json(request))); //+
  await served(handle, (base) => fetch(base, { method: 'POST', body: JSON.stringify({ qty, coupon }) })); //+
  see(order.qty); //? order.qty
}

{
  const start = 'ab'; //+
  const rest = 'cd'; //+
  const tag = 'v1'; //-
  let seen = '';
  const handle = (request, response) => request.on('data', (chunk) => (seen += chunk)).on('end', () => response.end());
  await served(handle, async (base) => {
    const request = http.request(base, { method: 'PUT' });
    request.setHeader('etag', tag); //-
    request.write(start); //+
    request.end(rest); //+
    await once(request, 'response');
  });
  see(seen); //? seen
}

{
  const id = 3 + 4; //+
  const handle = (request, response) =>
    request.url === '/old' ? response.writeHead(302, { location: `/items/${id}` }).end() : response.end(request.url); //+
  const path = await served(handle, async (base) => (await fetch(`${base}/old`)).text());
  see(path); //? path
}

{
  const lines = ['a', 'b'].map((line) => line.toUpperCase()); //+
  const handle = (request, response) => Readable.from(lines).pipe(response); //+
  const piped = await served(handle, async (base) => text((await fetch(base)).body));
  see(piped); //? piped
}
