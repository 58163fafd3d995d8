// kind: forward
const price = 10; //? price
const count = 3; //-
function times(a, b) {
  const note = b + 1; //-
  const twice = a * 2; //+
  return twice; //+
}
const doubled = times(price, count); //+
const unrelated = count + 1; //-
console.log(doubled); //+

const seed = 4; //? seed
const list = [1, 2]; //-
list.push(seed); //+
const firstItem = list[0]; //-
const lastItem = list[2]; //+
const mapped = list.map((n) => n + 1); //+
const firstMapped = mapped[0]; //-
const lastMapped = mapped[2]; //+

const city = 'Oslo'; //? city
const zip = 150; //-
const text = JSON.stringify({ city, zip }); //+
const parsed = JSON.parse(text); //+
const parsedZip = parsed.zip; //-
const parsedCity = parsed.city; //+

const word = 'a'; //? word
const table = new Map(); //-
table.set('x', word); //+
table.set('y', 'b'); //-
const x = table.get('x'); //+
const y = table.get('y'); //-
const loud = x.toUpperCase(); //+

const bound = 2; //? bound
let sum = 0; //-
for (let i = 0; i < bound; i++) { //+
  sum += 1; //+
}
const after = 5; //-
console.log(sum); //+

const stock = 3; //? stock
function sell(n) {
  const opening = 'hello'; //-
  if (n === 0) { //+
    return 'none';
  }
  const closing = 'bye'; //+
  return closing; //+
}
const said = sell(stock); //+
const later = 1; //-

const delay = 7; //? delay
const promised = Promise.resolve(delay); //+
const idle = Promise.resolve(1); //-
const settled = await promised; //+
const rested = await idle; //-
console.log(rested); //-
console.log(settled); //+

const step = 2; //? step
function makeAdder(by) {
  return (n) =>
    n + by; //+
}
const add = makeAdder(step); //+
const added = add(1); //+

const key = 'b'; //? key
const pairs = { a: 1, b: 2 }; //-
const picked = pairs[key]; //+
const fixed = pairs.a; //-

const risk = 9; //? risk
let outcome = 'fine'; //-
try {
  if (risk > 5) { //+
    throw new Error('risky'); //+
  }
} catch {
  outcome = 'caught'; //+
}
const finished = true; //-
console.log(outcome); //+

const owner = 'Ada'; //? owner
class Card {
  constructor(name, pin) {
    this.name = name; //+
    this.pin = pin; //-
  }
  greet() {
    return `Hi ${this.name}`; //+
  }
  secret() {
    return this.pin; //-
  }
}
const card = new Card(owner, 1234); //+
const greeting = card.greet(); //+
const pin = card.secret(); //-

const config = { host: 'h', port: 1 }; //? config
const port = config.port; //+
const elsewhere = 2; //-

const limits = { low: 1, high: 2 };
limits.low = 0; //? limits.low
const high = limits.high; //-
const low = limits.low; //+

const quiet = 1; //? quiet
let level = 0; //-
if (quiet > 5) { //+
  level = 1;
}
console.log(level); //-

const kind = 'b'; //? kind
let fee = 0; //-
switch (kind) { //+
  case 'a': //+
    fee = 1;
    break;
  case 'b': //+
    fee = 2; //+
}
console.log(fee); //+

const north = 1; //? north
const point = { north, east: 2 }; //+
const { east } = point; //-
const { north: up } = point; //+
const moved = { ...point }; //+
const movedEast = moved.east; //-
const movedNorth = moved.north; //+

const yielded = 5; //? yielded
function* both() {
  yield 1; //-
  yield yielded; //+
}
const numbers = both(); //-
const one = numbers.next().value; //-
const two = numbers.next().value; //+

let twice = 1;
const before = twice + 1; //-
console.log(twice); //? twice
const since = twice + 2; //+

function tax(net, rate) {
  const due = net * rate; //? due
  return due; //+
}
const bill = tax(100, 0.2); //+
const tip = 3; //-
console.log(bill + tip); //+

const base = 2, extra = 3; //? base
const fromExtra = extra * 2; //-
const fromBase = base * 2; //+

const origin = 1;
const alias = origin; //? alias
const fromOrigin = origin + 1; //-
const fromAlias = alias + 1; //+
