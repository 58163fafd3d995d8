function fare(age, distance) {
  let rate = 3;
  let note = 'adult';
  if (age < 12) {
    rate = 1;
    note = 'child';
  }
  console.log(note);
  return rate * distance;
}

console.log(fare(8, 10));
