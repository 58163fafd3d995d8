const express = require('express');

const catalogue = { tea: { name: 'Tea', price: 40 }, pot: { name: 'Pot', price: 60 } };
const cache = new Map();

function lookUp(id) {
  if (!cache.has(id)) cache.set(id, { ...catalogue[id] });
  return cache.get(id);
}

const app = express();
app.get('/quote/:id', async (request, response) => {
  const item = lookUp(request.params.id);
  await new Promise(setImmediate);
  if (request.query.coupon) item.price *= 0.5; // changes the cached item
  response.json({ quote: item.price });
});
app.get('/items/:id', (request, response) => {
  const item = lookUp(request.params.id);
  const label = item.name.toUpperCase();
  response.json({ label, offer: { price: item.price } });
});
app.get('/primes/:below', (request, response) => {
  const primes = [];
  const below = Number(request.params.below);
  for (let n = 2; n < below; n++) if (primes.every((p) => n % p !== 0)) primes.push(n);
  response.json({ count: primes.length });
});

const server = app.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
