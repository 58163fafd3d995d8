let total = 0;
for (const price of [10, 20]) {
  if (price < 20) total += price; //! 2
}
if (total !== 30) throw new Error(`total is ${total}`);
