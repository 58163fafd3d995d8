const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
function stock(response) {
  const count = 4 + 9;
  response.end(JSON.stringify({ count }));
}
async function order(request, response) {
  const goods = (await json(request)).qty * 999;
  const cents = goods - 500;
  response.end(JSON.stringify({ cents }));
}
module.exports = createServer((request, response) =>
  request.url === '/stock' ? stock(response) : order(request, response),
);
