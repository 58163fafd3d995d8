const see = () => {};

{
  class Price {
    constructor(cents, note) {
      this.cents = cents; //+
      this.note = note; //-
    }
    toJSON() {
      return this.cents / 100; //+
    }
  }
  const net = new Price(100, 'a'); //+
  const tax = new Price(20, 'b'); //-
  const copy = JSON.parse(JSON.stringify({ tax, lines: [{ net }] })); //+
  see(copy.lines[0].net); //? copy.lines[0].net
}

{
  const user = {};
  user.name = 'Ann'; //+
  user.password = 'secret'; //-
  user.toJSON = () => ({ name: user.name }); //+
  const text = JSON.stringify([user]); //+
  see(text); //? text
}

{
  const due = new Date(0); //+
  const sent = new Date(0); //-
  due.setUTCDate(5); //+
  const copy = JSON.parse(JSON.stringify({ due, sent })); //+
  see(copy.due); //? copy.due
}

{
  const box = {
    get area() {
      return this.side ** 2; //+
    },
    get label() {
      return 'box'; //-
    },
  };
  box.side = 3; //+
  const { area } = JSON.parse(JSON.stringify(box)); //+
  see(area); //? area
}

{
  const net = 1.26; //+
  const tax = 0.33; //-
  const round = (key, value) => (typeof value === 'number' ? Math.round(value) : value); //+
  const copy = JSON.parse(JSON.stringify({ net, tax }, round)); //+
  see(copy.net); //? copy.net
}

{
  const user = { name: 'Ann', age: 3 }; //+
  delete user.age; //+
  const text = JSON.stringify(user); //+
  see(text); //? text
}
