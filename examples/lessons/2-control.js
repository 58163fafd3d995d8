const readings = [18, 31, 24, 35];
const limit = 30;
let hot = 0;
let total = 0;
for (const reading of readings) {
  total += reading;
  if (reading > limit) hot += 1;
}
console.log(total);
console.log(hot);
