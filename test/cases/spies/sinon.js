test('an assertion of its own', () => {
  const log = sinon.spy();
  const paid = 2 * 3; //+
  const note = 'card'; //-
  log('start', 1); //-
  log('paid', paid, note); //+
  sinon.assert.calledWith(log, 'paid', 7); //? log.args[1][1] is 6, expected 7
});

test('a part of an object', () => {
  const save = sinon.fake();
  const name = 'Ann'; //-
  const age = 4; //+
  save({ name, age }); //+
  sinon.assert.calledWithMatch(save, { age: 5 }); //? save.args[0][0].age is 4, expected 5
});

test('a question', () => {
  const log = sinon.spy();
  const paid = 6; //+
  log('start', 1); //-
  log('paid', paid); //+
  assert(log.calledWith('paid', 7)); //?
});

test('a question about one call', () => {
  const log = sinon.spy();
  log(1); //+
  log(2); //-
  assert.ok(log.firstCall.calledWithExactly(2)); //?
});

test('sinon-chai', () => {
  const log = sinon.spy();
  const kind = 'paid'; //-
  const paid = 6; //+
  log(kind, paid); //+
  expect(log).to.have.been.calledOnceWith('paid', 7); //? log.args[0][1] is 6, expected 7
});

test('sinon-chai, with a getter', () => {
  const log = sinon.spy();
  const isOpen = false; //+
  if (isOpen) log(); //+
  expect(log).to.have.been.calledOnce; //? log.callCount is 0, expected 1
});

test('sinon-chai, with should', () => {
  const log = sinon.spy();
  const paid = 6; //+
  log(paid); //+
  log.should.have.been.calledWith(7); //? log.args[0][0] is 6, expected 7
});

test('a flag', () => {
  const send = sinon.spy();
  const isOpen = false; //+
  const isLoud = false; //-
  if (isLoud) console.log(isOpen); //-
  if (isOpen) send(); //+
  assert.equal(send.calledOnce, true); //?
});

test('the records', () => {
  const add = sinon.spy((a, b) => b + 1); //+
  const left = 1; //-
  add(left, 1); //+
  add(left, 2); //-
  add(left, 3); //+
  add(left, 4); //+
  assert.equal(add.args[0][1] + add.getCall(2).returnValue + add.lastCall.lastArg, 0); //?
});

test('the case that fits', () => {
  const rate = sinon.stub();
  rate.returns(2); //-
  rate.withArgs('US').returns(2); //-
  rate.withArgs('EU').returns(2); //+
  const region = 'EU'; //+
  assert.equal(rate(region), 3); //?
});

test('no case fits', () => {
  const rate = sinon.stub(); //+
  rate.withArgs('EU').returns(2); //+
  const region = 'eu'; //+
  assert.equal(rate(region), 2); //?
});

test('by the number of the call', async () => {
  const shop = { load: () => 0 };
  const load = sinon.stub(shop, 'load');
  load.onFirstCall().resolves(1); //-
  load.onCall(1).resolves(1); //+
  load.resolves(1); //-
  await shop.load();
  assert.equal(await shop.load(), 2); //?
});

test('a fake', () => {
  const pick = sinon.stub().callsFake((a, b) => b); //+
  const left = 1; //-
  const right = sinon.fake.returns(2); //+
  assert.equal(pick(left, right()), 3); //?
});

test('a callback', () => {
  const read = sinon.stub();
  const error = null; //-
  const text = 'a'; //+
  read.yields(error, text); //+
  let seen;
  read('file', (_, data) => (seen = data)); //+
  assert.equal(seen, 'b'); //?
});

test('an error', () => {
  const read = sinon.stub();
  read.withArgs(1).returns(1);
  read.withArgs(2).throws(new RangeError('far')); //+
  read(2); //?
});

test('an object of stubs', () => {
  const Store = class { find() {} count() {} };
  const store = sinon.createStubInstance(Store); //+
  store.find.returns(1); //-
  store.count.returns(2); //+
  assert.equal(store.count(), 3); //?
});

test('a property', () => {
  const settings = { limit: 1 };
  sinon.stub(settings, 'limit').value(5); //+
  assert.equal(settings.limit, 6); //?
});
