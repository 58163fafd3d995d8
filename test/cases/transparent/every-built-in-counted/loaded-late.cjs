const double = (n) => 2 * n;
module.exports = double(21) > 40 ? 'loaded' : 'wrong';
