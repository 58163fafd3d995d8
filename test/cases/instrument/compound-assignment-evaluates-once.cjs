const box = { n: 1 };
const pick = () => box;
pick().n += 2;

/* events
write box = { n: 1 }
write pick = () => box
read pick
functionEnter () => box
read box
functionExit () => box
call pick()
get pick().n
binary pick().n += 2
set pick().n += 2
*/
