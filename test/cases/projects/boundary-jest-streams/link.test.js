const { EventEmitter } = require('node:events');
const { nextLink } = require('./report');

test('links to the next page', async () => {
  const pager = new EventEmitter();
  const link = nextLink(pager);
  pager.emit('page', 3);
  expect((await link).searchParams.get('page')).toBe('4');
});
