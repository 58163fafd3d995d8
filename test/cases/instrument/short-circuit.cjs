const [name, size] = ['tea', 0];
console.log(name || 'none', size ?? 9, size && 'some');

/* counters
1 const [name, size] = ['tea', 0];
1 console.log(name || 'none', size ?? 9, size && 'some');
1/0 name
1/0 size
0/1 size
*/

/* flips
name  prints none 0 0
size  prints tea 9 0
size  prints tea 0 some
*/
