const kit = require('kit');

{
  const port = 80; //+
  const host = 'shop'; //-
  const path = 'server.port'; //+
  const settings = { server: { port, host } }; //+
  const found = kit.get(settings, path); //+
  console.log(found); //? found
}

{
  const seats = 3; //+
  kit.isEven(8); //-
  const isPaired = kit.isEven(seats); //+
  console.log(isPaired); //? isPaired
}

{
  const adult = 180; //+
  const isAdult = (age) => age >= adult; //+
  const adults = kit.select([20, 40], isAdult); //+
  console.log(adults.length); //? adults.length
}

{
  const order = { total: 5 }; //+
  const note = 'gift'; //-
  const coupon = 2; //+
  kit.fill(order, { note }); //-
  kit.fill(order, { coupon }); //+
  console.log(order.coupon); //? order.coupon
}

{
  const shared = { limit: 1 }; //+
  kit.get(shared, 'limit'); //-
  kit.measure(1, shared); //-
  console.log(shared.limit); //? shared.limit
}

{
  const cache = new kit.Cache(); //+
  const tea = 4; //+
  const pot = 9; //-
  cache.set('tea', tea); //+
  cache.set('pot', pot); //-
  const price = cache.get('tea'); //+
  console.log(price); //? price
}

{
  const lamp = new kit.Switch(); //+
  const word = 'on'; //+
  lamp.turn(word); //+
  console.log(lamp.isOn); //? lamp.isOn
}

{
  const orders = kit.channel(); //+
  const least = 0; //+
  const isLarge = (size) => size > least; //+
  let latest;
  orders.listen(isLarge, (size) => (latest = size)); //+
  orders.send(7); //-
  const size = 1; //+
  orders.send(size); //+
  console.log(latest); //? latest
}

{
  let shown;
  const name = 'Ada'; //-
  const greet = (who) => `Hello, ${who}`; //-
  const cents = 250; //+
  const total = (amount) => (shown = amount / 10); //+
  const first = { run: greet, input: name };
  const second = { run: total, input: cents }; //+
  kit.runAll([first, second]); //+
  console.log(shown); //? shown
}

{
  const before = { items: 1, user: 'ada' };
  const step = 4; //+
  const user = 'bob'; //-
  const after = kit.draft(before, (draft) => {
    draft.items -= step; //+
    draft.user = user;
  });
  console.log(after.items); //? after.items
}

{
  const stock = -1; //+
  try {
    kit.demand(1); //-
    kit.demand(stock); //+
  } catch (error) {
    console.log(error.message); //? error.message
  }
}

{
  const [mine, yours] = [2, 3]; //+
  kit.compare(mine, yours, (error, winner) => {
    console.log(winner); //? winner
  });
}

(async () => {
  const title = 'Tea'; //+
  const other = kit.isLonger('unrelated', 2); //-
  const isLong = await kit.isLonger(title, 5); //+
  console.log(isLong, await other); //? isLong
})();

(async () => {
  const rows = []; //+
  rows.push('a'); //+
  const count = await kit.query(rows); //+
  console.log(count); //? count
})();

{
  const floor = 5; //+
  const [large] = kit.above([1, 9], floor); //+
  console.log(large); //? large
}

{
  const double = kit.compile('size'); //+
  const size = 4; //+
  const colour = 'red'; //-
  const twice = double({ size, colour }); //+
  console.log(twice); //? twice
}

{
  const cents = 250; //+
  class Price extends kit.Money {}
  const price = new Price(cents); //+
  const sum = price.dollars + price; //+
  console.log(sum); //? sum
}

{
  const size = 2; //+
  const queue = kit.batches(size); //+
  let count = 0;
  queue.subscribe((batch) => (count = batch.length)); //+
  queue.add('a');
  queue.add('b'); //+
  console.log(count); //? count
}

{
  kit.scoped(() => 'earlier'); //-
  const later = kit.scoped(() => 'later'); //+
  console.log(later); //? later
}
