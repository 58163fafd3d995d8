const a = 1;
const b = 2;
const first = (x, y) => x;
const c = first(a, b);

/* steps
1 write a = 1
2 write b = 2
3 write first = (x, y) => x
4 argument a  from 1
5 argument b  from 2
6 call first(a, b)  from 3
7 parameter x  from 4  under 6
8 parameter y  from 5  under 6
9 return x  from 7  under 6
10 write c = first(a, b)  from 9
*/
