export function ticket(age, day) {
  let price = 20;
  let extra = 0;
  if (age < 18) price = 10;
  if (age > 64) price = 12;
  if (day === 'Sunday') extra = 3;
  const fee = 2;
  return price + extra + fee;
}
