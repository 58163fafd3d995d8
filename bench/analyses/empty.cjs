// For Jalangi2's API: every callback that runs often, and nothing in any of them.
/* global J$ */
J$.analysis = {};
const NAMES = `invokeFunPre invokeFun literal forinObject declare getFieldPre getField putFieldPre putField read write _return
  _throw functionEnter functionExit scriptEnter scriptExit binaryPre binary unaryPre unary conditional endExpression`;
for (const name of NAMES.split(/\s+/)) J$.analysis[name] = function () {};
