const { report } = require('./report');

test('keeps the names', async () => {
  const rows = await report([{ name: 'tea', count: 2 }]);
  expect(rows.map((row) => row.name)).toEqual(['tea']);
});

test('totals each order', async () => {
  const tea = 2;
  const jam = 3;
  const rows = await report([
    { name: 'tea', count: tea },
    { name: 'jam', count: jam },
  ]);
  expect(rows.map((row) => row.total)[1]).toBe(18);
});
