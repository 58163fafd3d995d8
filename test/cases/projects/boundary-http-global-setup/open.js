const { once } = require('node:events');
module.exports = async () => {
  globalThis.server = require('./server').listen(0, '127.0.0.1');
  await once(globalThis.server, 'listening');
  process.env.BASE = `http://127.0.0.1:${globalThis.server.address().port}`;
};
