// Puts the tracer's data on the program's objects, under the private symbols. An assignment does that too, but once it
// has met many shapes of object, V8 leaves each addition to its runtime, which takes several times as long. The field
// of a class is added quickly to any shape, and a constructor that returns an object has the fields put on that.
import { isExtensible } from './intrinsics.ts';
import { CALLEE, SHADOW, SLOTS } from './natives.ts';

/** What the next field is to hold, as an initialiser cannot see the arguments of its constructor. */
let next: object | undefined;

/** To go on holding a shadow would keep its object from being collected. */
function takeNext(): object | undefined {
  const value = next;
  next = undefined;
  return value;
}

class Given {
  constructor(object: object) {
    return object;
  }
}

// In Node 20 an implicit constructor passes its arguments on through the array iterator, so each one is written out.
class WithShadow extends Given {
  [SHADOW] = takeNext();
  constructor(object: object) {
    super(object);
  }
}
class WithSlots extends Given {
  [SLOTS] = takeNext();
  constructor(object: object) {
    super(object);
  }
}
class WithCallee extends Given {
  [CALLEE] = takeNext();
  constructor(object: object) {
    super(object);
  }
}

/**
 * The object must not be a proxy. One that takes no new properties refuses a field, but not an assignment. `isFresh`
 * tells that a literal has just made it.
 */
const stamping =
  (key: symbol, WithField: typeof Given) =>
  (object: object, value: object, isFresh = false): void => {
    if (isFresh || isExtensible(object)) {
      next = value;
      new WithField(object);
    } else (object as Record<symbol, object>)[key] = value;
  };

export const stampShadow = stamping(SHADOW, WithShadow);
export const stampSlots = stamping(SLOTS, WithSlots);
export const stampCallee = stamping(CALLEE, WithCallee);
