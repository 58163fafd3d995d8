// ES5 with something for each of Jalangi2's sample analyses to find.
var prices = require('./prices.js');
var total = 0;

function Item(name, count) {
  this.name = name;
  this.count = count;
}
Item.prototype.unit = 'piece';
Item.prototype.cost = function () {
  return prices.of(this.name) * this.count;
};

function evilFunction() {
  total = -1;
}

function describe(item) {
  var note;
  switch (item.count) {
    case 1:
      note = 'one';
      break;
    case 2:
    case 3:
      note = 'a few';
      break;
    default:
  }
  return item.name + ': ' + note;
}

var items = [new Item('tea', 2), new Item('pot', 1), new Item('hat', 9)];
items[1].unit = 'box';
for (var i = 0; i < items.length; i++) {
  total += items[i].cost() || 0;
  console.log(describe(items[i], 'spare', i));
}

var seen = {};
var key;
seen[key] = true;
for (key in items[0]) seen[key] = typeof items[0][key];
delete seen.cost;
items[0].count *= 2;
items[0].count--;

var drawer = {
  coins: 3,
  get worth() {
    return this.coins * 5;
  },
};
if (describe == 'describe' || !(drawer.worth > 10 && typeof missing === 'undefined')) console.log('odd');
var mixed = [1, 2];
mixed[2] = 'three';
do --i;
while (i > 1 ? true : void 0);

try {
  (function refuse() {
    throw new Error('closed');
  })();
} catch (error) {
  console.log(error.message, (i++, i));
} finally {
  evilFunction();
}
console.log(total, Object.keys(seen).join(), eval('total - 1'));
