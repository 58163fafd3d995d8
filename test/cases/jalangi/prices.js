var table = { tea: 4, pot: 30 };
exports.of = function (name) {
  return table[name];
};
