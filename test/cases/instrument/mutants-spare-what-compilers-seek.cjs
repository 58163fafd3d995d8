function neverCalled() {
  require('./a.cjs');
  import('./b.mjs');
  jest.mock('./c.cjs');
  class Derived extends Object {
    constructor() {
      super(1);
    }
  }
  return;
}

/* mutants
deletion return;  =>
*/
