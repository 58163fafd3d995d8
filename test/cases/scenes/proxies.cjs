const see = () => {};

{
  const traps = {
    set(target, key, value) {
      target[key] = value - 1; //+
      return true; //-
    },
  };
  const state = new Proxy({}, traps); //+
  state.count = 5; //+
  state.other = 6; //-
  see(state.count); //? state.count
}

{
  const counts = { writes: 0 }; //+
  const state = new Proxy(counts, { set: (target) => ++target.writes > 0 }); //+
  const amount = 5; //-
  state.amount = amount; //+
  see(counts.writes); //? counts.writes
}

{
  const limits = { most: 1 }; //+
  const fixed = new Proxy(limits, { set: () => true, deleteProperty: () => true });
  fixed.most = 2; //-
  delete fixed.most; //-
  Reflect.set(fixed, 'most', 3); //-
  see(limits.most); //? limits.most
}

{
  const traps = {
    set(target, key, value, receiver) {
      const doubled = value * 2; //+
      return Reflect.set(target, key, doubled, receiver); //+
    },
  };
  const state = new Proxy({}, traps); //+
  const net = 1; //+
  const tax = 2; //-
  Object.assign(state, { tax, net }); //+
  see(state.net); //? state.net
}

{
  const traps = {
    defineProperty(target, key, { value }) {
      target[key] = value + 1; //+
      return true;
    },
  };
  const state = new Proxy({ size: 0 }, traps);
  const size = 3; //+
  state.size = size; //+
  see(state.size); //? state.size
}

{
  const traps = {
    deleteProperty(target, key) {
      target[key] = null; //+
      return true;
    },
  };
  const user = new Proxy({ token: 'a' }, traps);
  delete user.token; //+
  see(user.token); //? user.token
}

{
  const second = (a, b) => b; //+
  const logged = new Proxy(second, { apply: (target, self, args) => target.apply(self, args) }); //+
  const left = 1; //-
  const right = 2; //+
  const plain = new Proxy(logged, {}); //+
  see(plain(left, right)); //? plain(left, right)
}

{
  const traps = {
    get: (target, key) => target[key],
    set: (target, key, value) => ((target[key] = value), true), //+
  };
  const list = new Proxy([], traps);
  const first = 1; //+
  const second = 2; //-
  list.push(first); //+
  list.push(second);
  list.forEach(see); //-
  const [head] = list; //+
  see(head); //? head
}

{
  const wrap = (object) => new Proxy(object, { get: (target, key) => target[key], set: Reflect.set });
  const tea = { id: 1 }; //+
  tea.price = 4; //+
  tea.note = 'green'; //-
  const { price } = wrap([tea]).find(({ id }) => id === 1); //+
  see(price); //? price
}
