const util = require('node:util');
const see = () => {};

{
  const field = 'price'; //+
  const copy = new Function('from', 'to', `to.${field} = from.${field} * 2;`); //+
  const item = {}; //+
  item.price = 4; //+
  item.weight = 9; //-
  const order = {}; //+
  copy(item, order); //+
  see(order.price); //? order.price
}

{
  const each = Function('list', 'visit', 'for (let i = 0; i < list.length; i++) visit(list[i]);'); //-
  const kept = {}; //+
  kept.name = 'tea'; //+
  each([kept], see); //-
  see(kept.name); //? kept.name
}

{
  const has = new Function('object', 'key', 'return key in object'); //+
  const table = {}; //+
  table.a = 1; //+
  table.b = 2; //-
  see(has(table, 'a')); //? has(table, 'a')
}

{
  function Base() {}
  function Derived() {}
  Base.prototype.kind = 'base'; //+
  Base.prototype.other = 1; //-
  util.inherits(Derived, Base); //+
  see(new Derived().kind); //? new Derived().kind
}

{
  const language = 'en'; //+
  const rules = new Intl.PluralRules(language); //+
  const count = 2; //+
  see(rules.select(count)); //? rules.select(count)
}
