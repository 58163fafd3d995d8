let count = 0;
console.log(count || 5);
count ||= 7;
console.log(count);

/* flips
count  prints 0, 7
count  prints 5, 0
*/
