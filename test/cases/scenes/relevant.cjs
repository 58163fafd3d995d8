// kind: relevant
const isMember = false; //+
const isLate = false; //-
let discount = 0; //+
let fine = 0; //-
function grantDiscount() { discount = 10; }
function chargeFine() { fine = 5; }
if (isMember) { //+
  grantDiscount();
}
if (isLate) { //-
  chargeFine();
}
console.log(discount); //? discount

const amount = 0; //+
let balance = 7; //+
function deposit(sum) {
  if (sum <= 0) { //+
    return;
  }
  balance += sum;
}
deposit(amount); //+
console.log(balance); //? balance

const rounds = 0; //+
const laps = 0; //-
let score = 1; //+
let distance = 1; //-
for (let i = 0; i < rounds; i++) { //+
  score *= 2;
}
for (let i = 0; i < laps; i++) { //-
  distance *= 2;
}
console.log(score); //? score

const stopAt = 1; //+
let found = 'nothing'; //+
for (const n of [1, 2]) {
  if (n === stopAt) { //+
    break;
  }
  found = n;
}
console.log(found); //? found

const skipBelow = 9; //+
let kept = 0; //+
for (const n of [1, 2]) {
  if (n < skipBelow) { //+
    continue;
  }
  kept++;
}
console.log(kept); //? kept

const plan = 'free'; //+
let quota = 1; //+
let banner = ''; //-
switch (plan) { //+
  case 'pro': //+
    quota = 100;
    break;
  case 'free':
    banner = 'upgrade'; //-
    break;
}
console.log(quota); //? quota

const tier = 'a'; //+
let seats = 1; //+
let label = ''; //-
switch (tier) { //+
  case 'a': //+
    label = 'first'; //-
    break;
  default:
    seats = 9;
}
console.log(seats); //? seats

const colour = 'red'; //-
let shade = 0; //-
let size = 3; //+
switch (colour) { //-
  case 'blue': //-
    shade = 1;
}
console.log(size); //? size

const isUrgent = false; //+
const isSpam = false; //-
const inbox = []; //+
const junk = []; //-
if (isUrgent) { //+
  inbox.push('call');
}
if (isSpam) { //-
  junk.push('offer');
}
const waiting = inbox.length; //+
console.log(waiting); //? waiting

const isExpired = false; //+
const session = { token: 'abc', user: 'ada' }; //+
if (isExpired) { //+
  delete session.token;
}
if (session.user === 'bob') { //-
  delete session.user;
}
console.log(session.token); //? session.token

const isFresh = false; //+
const isLogged = false; //-
const cache = new Map(); //+
const log = new Map(); //-
if (isFresh) { //+
  cache.set('k', 1);
}
if (isLogged) { //-
  log.set('k', 1);
}
const hit = cache.get('k'); //+
console.log(hit); //? hit

const attempts = 1; //+
const door = { locked: false }; //+
function lockIfNeeded(target, count) {
  if (count > 3) { //+
    target.locked = true;
  }
}
lockIfNeeded(door, attempts); //+
console.log(door.locked); //? door.locked

const hasCoupon = false; //+
const hasNote = false; //-
const order = {}; //+
if (hasCoupon) { //+
  order.coupon = 'TEN';
}
if (hasNote) { //-
  order.note = 'fragile';
}
const coupon = order.coupon; //+
console.log(coupon); //? coupon

function makeCounter(limit) {
  let count = 0; //+
  const bump = (by) => {
    if (by < limit) { //+
      count += by;
    }
  };
  return { bump, read: () => count }; //+
}
const counter = makeCounter(2); //+
counter.bump(5); //+
const counted = counter.read(); //+
console.log(counted); //? counted

const isDark = true; //+
let theme = 'plain'; //+
let icon = ''; //-
if (isDark) { //+
  icon = 'moon'; //-
} else {
  theme = 'light';
}
console.log(theme); //? theme

const isOn = true; //-
let volume = 1; //+
let clicks = 0; //-
if (isOn) { //-
  clicks++; //-
}
console.log(volume); //? volume

const isLoud = false; //+
const isBright = true; //+
let level = 1; //+
isLoud && (level = 9); //+
isBright ? 0 : (level = 3); //+
console.log(level); //? level

const outer = false; //+
const inner = true; //-
let depth = 0; //+
if (outer) { //+
  if (inner) {
    depth = 2;
  }
}
console.log(depth); //? depth

const isShadowed = false; //-
let name = 'outer'; //+
if (isShadowed) { //-
  let name = 'inner';
  name += '!';
}
console.log(name); //? name

const isFirst = false; //-
const isSecond = false; //+
const left = { value: 1 }; //-
const right = { value: 2 }; //+
if (isFirst) { //-
  left.value = 10;
}
if (isSecond) { //+
  right.value = 20;
}
console.log(right.value); //? right.value

const isPatched = false; //+
const row = [1, 2]; //+
if (isPatched) { //+
  row[0] = 5;
}
const head = row[0]; //+
console.log(head); //? head

class Account {
  #frozen = false; //+
  review(risk) {
    if (risk > 5) { //+
      this.#freeze();
    }
  }
  #freeze() { this.#frozen = true; }
  get frozen() { return this.#frozen; } //+
}
const account = new Account(); //+
account.review(2); //+
const frozen = account.frozen; //+
console.log(frozen); //? frozen

const noItems = []; //+
let sum = 0; //+
for (const item of noItems) { //+
  sum += item;
}
console.log(sum); //? sum

const isStale = false; //+
let retries = 3; //+
const threshold = 2; //+
let mode = 'fast'; //+
if (isStale) { //+
  retries = 0;
}
retries = retries - 2; //+
if (retries > threshold) { //+
  mode = 'slow';
}
console.log(mode); //? mode

const isSwapped = false; //+
let low = 2; //+
let high = 1; //-
if (isSwapped) { //+
  [low, high] = [high, low];
}
console.log(low); //? low

const isValid = true; //+
let status = 'ok'; //+
try {
  if (!isValid) { //+
    throw new Error('invalid');
  }
} catch {
  status = 'failed';
}
console.log(status); //? status

const age = 30; //+
let verdict = 'ok'; //+
function checkAge(years) {
  if (years < 18) { //+
    throw new Error('too young');
  }
}
try {
  checkAge(age); //+
} catch {
  verdict = 'refused';
}
console.log(verdict); //? verdict

const isMerged = false; //+
const options = { depth: 1 }; //+
if (isMerged) { //+
  Object.assign(options, { depth: 2 });
}
console.log(options.depth); //? options.depth

const isTagged = false; //+
const isOther = false; //-
const post = { title: 'a' }; //+
const other = { title: 'b' }; //-
if (isTagged) { //+
  post.tag = 'new';
}
if (isOther) { //-
  other.tag = 'new';
}
console.log(post); //? post

const minimum = 5; //+
const chosen = []; //+
[1, 2].forEach((n) => { //+
  if (n > minimum) { //+
    chosen.push(n);
  }
});
const joined = chosen.join(); //+
console.log(joined); //? joined

let tries = 0; //+
let pause = 1; //+
do {
  if (tries > 0) { //+
    pause *= 2;
  }
} while (++tries < 1); //+
console.log(pause); //? pause

let nickname = 'ada'; //+
let fallbacks = 0; //+
nickname ||= `guest${++fallbacks}`; //+
console.log(fallbacks); //? fallbacks

const listener = null; //+
let notified = false; //+
function notify() { notified = true; }
listener?.(notify()); //+
console.log(notified); //? notified

const isEarly = false; //-
const settings = { zoom: 1 }; //+
if (isEarly) { //-
  settings.zoom = 2;
}
settings.zoom = 3; //+
console.log(settings.zoom); //? settings.zoom

const isSeen = false; //+
const seen = new Set(); //+
function remember(set, key) { set.add(key); }
if (isSeen) { //+
  remember(seen, 'a');
}
const isKnown = seen.has('a'); //+
console.log(isKnown); //? isKnown

const isReset = false; //+
let ticks = 4; //+
const actions = { reset() { ticks = 0; } };
function perform(action) { actions[action](); }
if (isReset) { //+
  perform('reset');
}
console.log(ticks); //? ticks

const isRun = false; //+
let runs = 0; //+
function maybe(flag, callback) {
  if (flag) { //+
    callback();
  }
}
maybe(isRun, () => { runs++; }); //+
console.log(runs); //? runs

const isRenamed = false; //+
const user = { first: 'Ada', last: 'L' }; //+
if (isRenamed) { //+
  user.first = 'Grace';
}
const { first } = user; //+
console.log(first); //? first

const isCapped = false; //+
const limits = { most: 5 }; //+
if (isCapped) { //+
  limits.most = 1;
}
const copy = { ...limits }; //+
console.log(copy.most); //? copy.most

const isTaken = true; //-
let total = 1; //+
let spare = 0; //-
function onlyLocal() { let total = 0; total++; return total; }
if (!isTaken) { //-
  spare = onlyLocal();
}
console.log(total); //? total

const isAliased = false; //+
let runner = 0; //+
const start = () => { runner = 1; };
const begin = start;
if (isAliased) { //+
  begin();
}
console.log(runner); //? runner

const isWide = false; //+
const shape = { set width(value) { area = value; } };
let area = 0; //+
if (isWide) { //+
  shape.width = 4;
}
console.log(area); //? area

function walk(steps) {
  let visited = 0; //+
  if (steps > 1) { //+
    visited = 1;
  }
  return visited; //+
}
const walked = walk(1); //+
walk(0); //-
console.log(walked); //? walked

const isFallen = 'b'; //+
let points = 0; //+
switch (isFallen) {
  case 'a': //+
    points += 1;
  case 'b':
    console.log('b'); //-
}
console.log(points); //? points

const entered = -1; //+
let isSaved = false; //+
let errors = 0; //-
function insist(n) {
  if (n < 0) { //+
    throw new RangeError('negative');
  }
}
try {
  insist(entered); //+
  isSaved = true;
} catch {
  errors++; //-
}
console.log(isSaved); //? isSaved

const isRenaming = false; //-
const isBirthday = false; //+
function Person(name) { this.title = name; this.years = 0; } //+
const ada = new Person('ada'); //+
if (isRenaming) { //-
  ada.title = 'x';
}
if (isBirthday) { //+
  ada.years++;
}
const years = ada.years; //+
console.log(years); //? years

const isLeaking = false; //-
const isRaining = false; //+
class Tank { constructor() { this.litres = 0; } top() { this.litres = 9; } } //+
const north = new Tank(); //-
const south = new Tank(); //+
if (isLeaking) north.litres = 3; //-
if (isRaining) south.top(); //+
console.log(south.litres); //? south.litres
