// For Jalangi2's API, after its ChainedAnalyses and SMemory: records a dependence graph, as a slicer on it would.
// It does less than whyslice's tracer: a node for each write, branch, call and return, whose control parent is simply
// the latest branch of its function. Built-ins have no models, and the graph is thrown away.
/* global J$ */
const { smemory } = J$;
const graph = new Int32Array(1 << 20);
let size = 1;
let uses = [];
let control = 0;
let result = 0;
let call = 0;
const callers = [];

function node(iid) {
  const id = size;
  graph[size++ % graph.length] = iid;
  graph[size++ % graph.length] = control;
  for (const use of uses) graph[size++ % graph.length] = use;
  uses = [id];
  return id;
}

const slotsOf = (object, key, isRead) => smemory.getShadowObject(object, key, isRead).owner;
const use = (slots, key) => void (slots?.[`_${key}`] && uses.push(slots[`_${key}`]));

J$.analysis = {
  read: (iid, name) => use(smemory.getShadowFrame(name), name),
  getField: (iid, object, key) => use(slotsOf(object, key, true), key),
  write(iid, name) {
    smemory.getShadowFrame(name)[`_${name}`] = node(iid);
  },
  putField(iid, object, key) {
    const slots = slotsOf(object, key, false);
    if (slots) slots[`_${key}`] = node(iid);
  },
  declare(iid, name, value, isArgument) {
    if (isArgument) smemory.getShadowFrame(name)[`_${name}`] = call;
  },
  conditional(iid) {
    control = node(iid);
  },
  invokeFunPre(iid) {
    call = node(iid);
  },
  invokeFun() {
    uses.push(result);
  },
  functionEnter() {
    callers.push({ uses, control });
    uses = [];
    control = call;
  },
  _return(iid) {
    result = node(iid);
  },
  functionExit() {
    ({ uses, control } = callers.pop());
  },
  endExpression() {
    uses = [];
  },
};
