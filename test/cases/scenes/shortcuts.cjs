// Without values, common calls and reads take shorter paths, but only once the tracer has met their callee or object.
const see = () => {};
const twice = (run) => [run(), run()];

twice(() => {
  function area(height, unused) {
    return this.width * height; //+
  }
  const box = {}; //+
  box.width = 2; //+
  box.depth = 7; //-
  const height = 3; //+
  const other = 4; //-
  const result = area.call(box, height, other); //+
  see(result); //? result
});

twice(() => {
  const object = {}; //+
  object.a = 1; //+
  object.b = 2; //-
  const name = 'a'; //+
  const has = Object.prototype.hasOwnProperty.call(object, name); //+
  see(has); //? has
});

twice(() => {
  const map = new Map(); //+
  const one = 1; //+
  map.set('a', one); //+
  map.set('b', 2); //-
  map.set('c', 3); //+
  const both = [map.get('a'), map.has('c')].join(); //+
  see(both); //? both
});

twice(() => {
  const pattern = /\d/g; //+
  const first = '1 2'; //+
  pattern.exec(first); //+
  const found = pattern.exec('3 4')[0]; //+
  see(found); //? found
});

twice(() => {
  const list = []; //+
  list.push(1); //-
  const isList = Array.isArray(list); //+
  see(isList); //? isList
});

twice(() => {
  const list = []; //+
  list.push(1); //-
  const same = Object(list); //+
  see(same === list); //? same === list
});

twice(() => {
  const last = (a, b, c, d, e, f) => f; //+
  const fourth = (a, b, c, d) => d; //+
  const unused = 1; //-
  const sixth = 2; //+
  let changed = 3; //+
  const passed = fourth(unused, unused, unused, changed, (changed = 0)); //+
  const sum = passed + last(unused + 1, unused, unused, unused, unused, sixth); //+
  see(sum); //? sum
});

twice(() => {
  function Shape() {}
  let hidden = 0;
  Shape.prototype.size = () => 1;
  const shape = new Shape();
  shape.size();
  Object.defineProperty(Shape.prototype, 'size', {
    get() {
      return hidden; //+
    },
  });
  Shape.prototype.scale = () => 1; //-
  shape.scale();
  Shape.prototype.scale = () => 2; //+
  hidden = () => 3; //+
  const total = shape.size() * shape.scale(); //+
  see(total); //? total
});
