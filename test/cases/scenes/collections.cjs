const see = () => {};

{
  const a = 1; //-
  const b = 2; //+
  const queue = [a, b]; //+
  queue.shift(); //+
  queue.unshift(0); //+
  see(queue[1]); //? queue[1]
}

{
  const queue = Array.from({ length: 40 }, (_, i) => i); //+
  queue[20] = 'wanted'; //+
  queue[21] = 'other'; //-
  for (let i = 0; i < 20; i++) queue.shift(); //+
  see(queue[0]); //? queue[0]
}

{
  const limit = 2; //+
  const last = 9; //-
  const kept = [1, 3, last].filter((n) => n > limit); //+
  see(kept[0]); //? kept[0]
}

{
  const a = 'x'; //-
  const b = 'y'; //+
  const pairs = [a, b].flatMap((s) => [s, s + s]); //+
  see(pairs[3]); //? pairs[3]
}

{
  const list = [1, 2, 3]; //+
  list[2] = 7; //-
  list.length = 2; //+
  see(list.length); //? list.length
}

{
  const list = ['b', 'a']; //+
  list[1] = 'c'; //+
  const text = `${list}`; //+
  list[0] = 'z'; //-
  see(text); //? text
}

{
  const early = 1; //+
  const late = 5; //-
  const position = [early, 2, late].indexOf(2); //+
  see(position); //? position
}

{
  const one = 1; //-
  const two = 2; //+
  const map = new Map([['one', one], ['two', two]]); //+
  const doubled = [];
  for (const [, value] of map) doubled.push(value * 2); //+
  see(doubled[1]); //? doubled[1]
}

{
  const map = new Map(); //+
  map.set('a', 1); //-
  map.clear(); //+
  see(map.get('a')); //? map.get('a')
}

{
  const first = 'p'; //-
  const second = 'q'; //+
  const set = new Set([first, second]); //+
  const copy = [...set]; //+
  see(copy[1]); //? copy[1]
}

{
  const owner = {}; //+
  const notes = new WeakMap(); //+
  notes.set(owner, 'mine'); //+
  notes.set({}, 'theirs'); //-
  see(notes.get(owner)); //? notes.get(owner)
}

{
  const stock = {}; //+
  stock.bolts = 4; //-
  stock.nuts = 5; //+
  const more = Object.fromEntries(Object.entries(stock).map(([name, n]) => [name, n + 1])); //+
  see(more.nuts); //? more.nuts
}

{
  const big = 100; //-
  const record = {}; //+
  record.size = big; //+
  const count = Object.keys(record).length; //+
  see(count); //? count
}

{
  const order = { items: [] }; //+
  order.items.push({ price: 3 }); //+
  order.items[0].price = 4; //+
  order.note = 'old'; //-
  order.note = 'new'; //+
  see(order); //? order
  order.note = 'later'; //-
}

{
  const kept = 1; //+
  const other = 2; //-
  const copy = structuredClone({ inner: { kept, other } }); //+
  see(copy.inner.kept); //? copy.inner.kept
}

{
  const frozen = Object.freeze({ n: 1 }); //+
  frozen.n = 2; //-
  see(frozen.n); //? frozen.n
}

{
  const bytes = Buffer.alloc(8); //+
  bytes.writeUInt16LE(513, 0); //+
  bytes.writeUInt16LE(7, 4); //-
  const joined = Buffer.concat([Buffer.from('ab'), bytes]); //+
  see(joined.readUInt8(3)); //? joined.readUInt8(3)
}

{
  const view = new DataView(new ArrayBuffer(8)); //+
  view.setInt32(0, 1); //-
  view.setInt32(4, 2); //+
  see(view.getInt16(6)); //? view.getInt16(6)
}

{
  const pattern = /\d/g; //+
  pattern.exec('1 2'); //+
  const [digit] = pattern.exec('1 2'); //+
  pattern.exec('3'); //-
  see(digit); //? digit
}

{
  const start = new Date(0); //+
  const end = new Date(0); //+
  end.setUTCDate(3); //+
  const span = end - start; //+
  end.setUTCDate(9); //-
  see(span); //? span
}

{
  const target = {}; //+
  Reflect.set(target, 'a', 1); //+
  Reflect.set(target, 'b', 2); //-
  Object.defineProperty(target, 'c', { value: 3 }); //+
  see(Reflect.get(target, 'a') + target.c); //? Reflect.get(target, 'a') + target.c
}

{
  const unused = 1; //-
  const first = 2; //+
  const add = (ignored, x, y) => x + y; //+
  const bound = add.bind(null, unused, first); //+
  see(bound(3)); //? bound(3)
}
