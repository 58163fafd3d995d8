const { once } = require('node:events');
const { Readable, Transform } = require('node:stream');
const { promisify } = require('node:util');

function priceOf(name, done) {
  const prices = { tea: 4, jam: 6 };
  setImmediate(() => done(null, prices[name]));
}

function totals() {
  return new Transform({
    objectMode: true,
    transform({ name, count }, encoding, done) {
      promisify(priceOf)(name).then((price) => {
        const total = price + count;
        done(null, { name, total });
      });
    },
  });
}

exports.report = (orders) => Readable.from(orders).pipe(totals()).toArray();

exports.nextLink = async (pager) => {
  const [page] = await once(pager, 'page');
  const url = new URL('https://shop.example/list');
  url.searchParams.set('sort', 'name');
  url.searchParams.set('page', page - 1);
  return url;
};
