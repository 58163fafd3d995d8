var rounds = 0;
function loop() {
  console.log('round', rounds++);
  return rounds < 4;
}
console.log(loop());
