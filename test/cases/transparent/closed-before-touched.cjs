// Objects and functions that take no new properties by the time that traced code first reads, writes or calls them.
const made = new Function('lock', 'return [{ a: 1 }, [1, 2], Object.assign((x) => x + 1, { a: 1 })].map(lock);');
for (const lock of [Object.freeze, Object.seal, Object.preventExtensions]) {
  const [object, list, next] = JSON.parse('[{ "a": 1 }, [1, 2]]').map(lock).concat(made(lock)[2]);
  object.a = 2;
  object.b = 3;
  list[0] = 4;
  console.log(object, list, next(object.a), next.a, lock(() => list.length)(), Reflect.ownKeys(next));
}
