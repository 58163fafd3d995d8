function sign(n) {
  if (n < 0) return -1;
  return 1;
}
console.log(sign(5));

/* sites
function function sign(n) {
parameter n
predicate n < 0
return return -1;  under n < 0
return return 1;  under n < 0
call console.log(sign(5))
read console.log
call sign(5)
argument sign(5)
argument 5
*/

/* counters
1 if (n < 0) return -1;
0 return -1;
1 return 1;
1 console.log(sign(5));
0/1 n < 0
*/

/* flips
n < 0  prints -1
*/
