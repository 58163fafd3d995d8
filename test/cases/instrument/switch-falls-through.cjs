switch (2) {
  case 1:
    console.log('one');
  case 2:
    console.log('two');
    break;
  default:
    console.log('many');
}

/* sites
value 2
predicate case 1
call console.log('one')  under case 1
read console.log  under case 1
argument 'one'  under case 1
predicate case 2  under case 1
call console.log('two')  under case 1, case 2
read console.log  under case 1, case 2
argument 'two'  under case 1, case 2
jump break;  under case 1, case 2
call console.log('many')  under case 2
read console.log  under case 2
argument 'many'  under case 2
*/

/* counters
1 switch (2) {
0 console.log('one');
1 console.log('two');
1 break;
0 console.log('many');
*/

/* flips
case 1  prints one, two
case 2  prints many
*/
