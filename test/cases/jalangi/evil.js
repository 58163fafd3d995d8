var town = { state: 'spared' };
town.state = town.state;
evilFunction = function () {
  town.state = 'ruined';
};
evilFunction();
console.log(town.state);
