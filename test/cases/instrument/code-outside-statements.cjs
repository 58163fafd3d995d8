const twice = (n = 4) => n * 2;
class Box {
  size = twice();
}
console.log(new Box().size, twice(1));

/* counters
1 const twice = (n = 4) => n * 2;
1 4
2 n * 2
1 twice()
1 console.log(new Box().size, twice(1));
*/
