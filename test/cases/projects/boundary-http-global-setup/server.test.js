test('an order adds shipping', async () => {
  await (await fetch(`${process.env.BASE}/stock`)).json();
  const qty = 1 + 1;
  const response = await fetch(`${process.env.BASE}/orders`, { method: 'POST', body: JSON.stringify({ qty }) });
  expect(await response.json()).toEqual({ cents: 2498 });
}, 60000);
