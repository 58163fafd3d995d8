test('one property of one argument', () => {
  const send = jest.fn();
  const total = 50 - 7; //+
  const currency = 'EUR'; //-
  const to = 'ann'; //-
  send(to, { total, currency }); //+
  expect(send).toHaveBeenCalledWith('ann', { total: 57, currency: 'EUR' }); //? send.mock.calls[0][1].total is 43, expected 57
});

test('the nearest call', () => {
  const log = jest.fn();
  const paid = 2 * 3; //+
  log('start', 1); //-
  log('paid', paid); //+
  log('end', 1); //-
  expect(log).toHaveBeenCalledWith('paid', 7); //? log.mock.calls[1][1] is 6, expected 7
});

test('the last call', () => {
  const log = jest.fn();
  log(7); //-
  log(8); //+
  expect(log).toHaveBeenLastCalledWith(7); //? log.mock.calls[1][0] is 8, expected 7
});

test('the nth call', () => {
  const log = jest.fn();
  log(1); //+
  log(2); //-
  expect(log).toHaveBeenNthCalledWith(1, 2); //? log.mock.calls[0][0] is 1, expected 2
});

test('asymmetric matchers', () => {
  const save = jest.fn();
  const id = 'a1'; //-
  const age = 4; //+
  const name = 'Ann'; //-
  save(id, { name, age }); //+
  expect(save).toHaveBeenCalledWith(expect.any(String), expect.objectContaining({ age: 5 })); //? save.mock.calls[0][1].age is 4, expected 5
});

test('an argument too few', () => {
  const save = jest.fn();
  const id = 1; //-
  save(id); //+
  expect(save).toHaveBeenCalledWith(1, true); //? save.mock.calls[0]
});

test('a call that a condition kept from happening', () => {
  const mailer = { send: jest.fn() };
  const limit = 100; //+
  const isLoud = false; //-
  const warn = () => mailer.send('big');
  function check(amount) {
    if (isLoud) console.log(amount); //-
    if (amount > limit) warn(); //+
  }
  check(50); //+
  expect(mailer.send).toHaveBeenCalledTimes(1); //? mailer.send.mock.calls.length is 0, expected 1
});

test('an early return, under another name', () => {
  const done = jest.fn();
  const isLoud = false; //-
  function finish(order, callback) {
    if (isLoud) console.log(order); //-
    if (!order.isPaid) return; //+
    callback(order);
  }
  finish({ isPaid: false }, done); //+
  expect(done).toHaveBeenCalledWith({ isPaid: true }); //? done.mock.calls.length is 0
});

test('a call that no text shows', () => {
  const table = [jest.fn(), () => {}];
  const kind = 1; //+
  if (kind > 0) table.at(kind)(); //+
  expect(table.at(0)).toHaveBeenCalled(); //?
});

test('incomplete: a call that a timer has yet to make', () => {
  jest.useFakeTimers();
  const save = jest.fn();
  const delay = 5 * 100; //+
  setTimeout(() => save(), delay); //+
  jest.useRealTimers();
  expect(save).toHaveBeenCalled(); //? save.mock.calls.length is 0
});

test('a call too many', () => {
  const send = jest.fn();
  const text = 'hi'; //-
  const retries = 2; //+
  for (let i = 0; i < retries; i++) send(text); //+
  expect(send).toHaveBeenCalledTimes(1); //? send.mock.calls.length is 2, expected 1
});

test('a call that should not have been made', () => {
  const send = jest.fn();
  const isOpen = true; //+
  if (isOpen) send(); //+
  expect(send).not.toHaveBeenCalled(); //? send.mock.calls.length is 1, expected 0
});

test('the records', () => {
  const send = jest.fn();
  const { calls } = send.mock;
  const first = 1; //-
  const second = 2; //+
  send(first); //-
  send(first, second); //+
  send(first); //-
  expect(calls[1][1]).toBe(3); //?
});

test('the last record, and a result', () => {
  const double = jest.fn((n) => n * 2); //+
  double(1); //-
  double(2); //+
  expect(double.mock.lastCall[0] + double.mock.results[1].value).toBe(3); //?
});

test('the length of the records', () => {
  const send = jest.fn();
  const isOpen = false; //+
  if (isOpen) send(); //+
  expect(send.mock.calls).toHaveLength(1); //?
});

test('a whole record', () => {
  const double = jest.fn((n) => n * 2); //+
  const isLoud = false; //-
  if (isLoud) console.log(double); //-
  double(1); //-
  double(2); //+
  expect(double.mock.results[1]).toEqual({ type: 'return', value: 5 }); //?
});

test('a returned value', () => {
  const rate = 3; //+
  const scale = jest.fn((n) => n * rate); //+
  scale(2); //+
  expect(scale).toHaveReturnedWith(4); //? scale.mock.results[0].value is 6, expected 4
});

test('the set-up that served', () => {
  const rate = jest.fn();
  rate.mockReturnValue(2); //-
  rate.mockReturnValueOnce(2); //-
  rate.mockReturnValueOnce(2); //+
  const region = 'EU'; //-
  rate();
  expect(rate(region) + 1).toBe(4); //?
});

test('a chain of set-ups', async () => {
  const load = jest
    .fn()
    .mockResolvedValueOnce(1) //-
    .mockName('load')
    .mockResolvedValue({ cents: 5 }); //+
  await load();
  const { cents } = await load(); //+
  expect(cents).toBe(4); //?
});

test('a promise that a reset has passed over', async () => {
  const load = jest.fn();
  load.mockResolvedValueOnce(1); //-
  jest.resetAllMocks();
  load.mockResolvedValue(2); //+
  expect(await load()).toBe(3); //?
});

test('a rejection', async () => {
  const load = jest.fn();
  load.mockResolvedValue(1); //-
  load.mockRejectedValueOnce(new Error('gone')); //+
  await load(); //?
});

test('an implementation gets its arguments one by one', async () => {
  const pick = jest.fn();
  pick.mockImplementation(async (a, b) => {
    await a;
    return b + 1; //+
  });
  const left = 1; //-
  const right = 2; //+
  expect(await pick(left, right)).toBe(4); //?
});

test('calling through', () => {
  const shop = { fee: 2, total: () => 0 }; //+
  shop.total = function (net, note) {
    return net + this.fee; //+
  };
  jest.spyOn(shop, 'total');
  const note = 'gift'; //-
  expect(shop.total(5, note)).toBe(8); //?
});

test('calling through to a built-in', () => {
  const spy = jest.spyOn(Math, 'max');
  const least = 5; //+
  const most = Math.max(least, 1); //+
  spy.mockRestore();
  expect(most).toBe(1); //?
});

test('a getter', () => {
  const user = Object.defineProperty({}, 'age', { get: () => 1, configurable: true });
  jest.spyOn(user, 'age', 'get').mockReturnValue(17); //+
  expect(user.age).toBe(18); //?
});

test('a bare mock', () => {
  const other = jest.fn(); //-
  const find = jest.fn(); //+
  other.mockReturnValue(1); //-
  expect(find()).toBe(1); //?
});

test('a set-up that was reset', () => {
  const find = jest.fn();
  find.mockReturnValue(1); //-
  jest.resetAllMocks(); //+
  expect(find()).toBe(1); //?
});

test('records that were cleared', () => {
  const send = jest.fn();
  send(1); //-
  jest.clearAllMocks();
  send(1); //+
  expect(send).toHaveBeenCalledWith(2); //? send.mock.calls[0][0] is 1, expected 2
});

test('it changes nothing that it is given', () => {
  const send = jest.fn(); //-
  const order = { total: 1 }; //+
  send(order); //-
  expect(order.total).toBe(2); //?
});

test('a constructor', () => {
  const Client = jest.fn(function (host, port) {
    this.port = port + 1; //+
  });
  const host = 'a'; //-
  const port = 80; //+
  expect(new Client(host, port).port).toBe(80); //?
});

test('incomplete: a call that no traced code made', () => {
  const visit = jest.fn();
  const watched = new Proxy({}, { get: visit });
  void watched.size;
  expect(visit.mock.calls[0][1]).toBe('length'); //?
});
