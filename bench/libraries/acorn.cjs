var acorn = require('acorn');
var text = require('fs').readFileSync(require.resolve(process.env.SMALL ? 'lodash/debounce' : 'lodash'), 'utf8');
var tree;
for (var round = 0; round < (process.env.SMALL ? 1 : 2); round++)
  tree = acorn.parse(text, { ecmaVersion: 2022, locations: true });
var last = tree.body[tree.body.length - 1];
var result = (module.exports = last.type + ' ' + last.loc.end.line);
