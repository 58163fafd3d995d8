// Members get 10% off, so this order should cost 95: 90 for the goods and 5 for shipping. It prints 105.
interface Item {
  name: string;
  price: number;
}

function total(items: Item[], member: boolean): number {
  let sum = 0;
  const names: string[] = [];
  for (const item of items) {
    sum += item.price;
    names.push(item.name);
  }
  if (!member) {
    return sum * 0.9;
  }
  return sum;
}

const customer = { name: 'Ada', member: true };
const items = [
  { name: 'tea', price: 40 },
  { name: 'pot', price: 60 },
];
const greeting = `Thank you, ${customer.name}!`;
const shipping = 5;
const due = total(items, customer.member) + shipping;
console.log(greeting, due);
