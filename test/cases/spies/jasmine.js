test('an argument', () => {
  const log = jasmine.createSpy('log');
  const paid = 6; //+
  log('start', 1); //-
  log('paid', paid); //+
  expect(log).toHaveBeenCalledWith('paid', 7); //? log.calls.argsFor(1)[1] is 6, expected 7
});

test('the records', () => {
  const log = jasmine.createSpy('log');
  log(1); //-
  log(2); //+
  expect(log.calls.mostRecent().args[0]).toBe(3); //?
});

test('the set-up that served', () => {
  const shop = { rate: () => 1 };
  const rate = spyOn(shop, 'rate');
  rate.and.returnValue(2); //-
  rate.withArgs('EU').and.returnValue(2); //+
  expect(shop.rate('EU')).toBe(3); //?
});
