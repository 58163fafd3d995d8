test('the records', (t) => {
  const send = t.mock.fn();
  const to = 'ann'; //-
  const total = 50 - 7; //+
  send(to, 1); //-
  send(to, total); //+
  send(to, 3); //-
  assert.deepEqual(send.mock.calls[1].arguments, ['ann', 57]); //?
});

test('the number of calls', () => {
  const send = mock.fn();
  const isOpen = false; //+
  const isLoud = false; //-
  if (isLoud) console.log(isOpen); //-
  if (isOpen) send(); //+
  assert.equal(send.mock.callCount(), 1); //?
});

test('the length of the records', () => {
  const send = mock.fn();
  const text = 'hi'; //-
  send(text); //+
  send(text); //+
  assert.equal(send.mock.calls.length, 1); //?
});

test('a record that is not there', () => {
  const send = mock.fn();
  const isOpen = false; //+
  if (isOpen) send(1); //+
  assert.equal(send.mock.calls[0].arguments[0], 1); //?
});

test('a method', (t) => {
  const shop = { rate: () => 1 };
  const rate = 3; //+
  t.mock.method(shop, 'rate', (region, year) => rate + year); //+
  const region = 'EU'; //-
  assert.equal(shop.rate(region, 1), 5); //?
});

test('calling through, and a result', (t) => {
  const shop = {};
  shop.double = (n) => n * 2; //+
  const { mock: record } = t.mock.method(shop, 'double');
  shop.double(1); //-
  shop.double(2); //+
  assert.equal(record.calls[1].result, 5); //?
});

test('an implementation for one call', () => {
  const rate = mock.fn();
  rate.mock.mockImplementation(() => 1); //-
  rate.mock.mockImplementationOnce(() => 2); //+
  assert.equal(rate(), 3); //?
});

const early = mock.fn();
const isEnabled = false; //+
if (isEnabled) early(); //+
test('a call that was due before the test', () => {
  assert.equal(early.mock.callCount(), 1); //?
});
