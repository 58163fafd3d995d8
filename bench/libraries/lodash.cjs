var _ = require('lodash');
var orders = _.times(process.env.SMALL ? 40 : 20000, function (i) {
  return {
    id: i,
    customer: 'customer number ' + (i % 97),
    lines: [{ price: (i * 37) % 101, count: 1 + (i % 3) }],
    tags: ['t' + (i % 7), 't' + (i % 5)],
  };
});
var copies = _.cloneDeep(orders);
var same = _.isEqual(orders, copies);
var tags = _.uniq(_.flatMap(copies, 'tags')).sort();
var totals = _(copies)
  .groupBy('customer')
  .map(function (own, name) {
    return {
      name: _.camelCase(name),
      total: _.sumBy(own, function (order) {
        return _.get(order, 'lines[0].price') * order.lines[0].count;
      }),
    };
  })
  .orderBy(['total', 'name'], ['desc', 'asc'])
  .value();
var settings = _.merge({ a: { b: 1 } }, { a: { c: same } }, { tags: _.chunk(tags, 2) });
var result = (module.exports = totals[0].name + ' ' + totals[0].total);
