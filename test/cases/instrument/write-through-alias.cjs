const cart = {};
const alias = cart;
cart.total = 1;
alias.total = 2;
const total = cart.total;

/* steps
1 write cart = {}
2 write alias = cart  from 1
3 write cart.total = 1  from 1
4 write alias.total = 2  from 2
5 read cart.total  from 1, 4
6 write total = cart.total  from 1, 5
*/
