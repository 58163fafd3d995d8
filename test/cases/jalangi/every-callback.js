// Prints each callback with its place and its arguments.
(function (sandbox) {
  var NAMES =
    'invokeFunPre invokeFun literal forinObject declare getFieldPre getField putFieldPre putField read write _return ' +
    '_throw _with functionEnter functionExit scriptEnter scriptExit binaryPre binary unaryPre unary conditional endExpression';
  function show(value) {
    if (value === globalThis) return 'global';
    return Object(value) === value ? Object.prototype.toString.call(value) : JSON.stringify(value);
  }
  sandbox.analysis = {};
  NAMES.split(' ').forEach(function (name) {
    sandbox.analysis[name] = function (iid) {
      var args = [].slice.call(arguments, 1).map(show);
      if (/^script/.test(name)) return console.log(name);
      // The ids of functions are each tool's own, so their places stand in.
      if (/^invoke/.test(name)) args.splice(-2, 2, sandbox.iidToLocation.apply(null, [].slice.call(arguments, -2).reverse()));
      console.log(name, args.join(' '), '@', sandbox.iidToLocation(sandbox.getGlobalIID(iid)));
    };
  });
})(J$);
