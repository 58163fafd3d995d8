let i = 0;
while (i < 5) {
  if (i === 1) break;
  i++;
}
console.log(i);

/* sites
write i = 0
predicate i < 5  under i === 1
predicate i === 1  under i < 5
jump break;  under i === 1
write i++  under i === 1
call console.log(i)
read console.log
argument i
*/

/* steps
1 write i = 0
2 predicate i < 5  from 1
3 predicate i === 1  from 1  under 2
4 write i++  from 1  under 3
5 predicate i < 5  from 4  under 3
6 predicate i === 1  from 4  under 5
7 jump break;  under 6
8 read console.log
9 argument i  from 4
10 call console.log(i)  from 8
*/

/* counters
1 let i = 0;
1 while (i < 5) {
2 if (i === 1) break;
1 break;
1 i++;
1 console.log(i);
2/0 i < 5
1/1 i === 1
*/

/* flips
i < 5  prints 0
i === 1  prints 0
*/
