const see = () => {};

{
  const sizes = [1, 2, 3].values(); //+
  sizes.next(); //+
  const { value } = sizes.next(); //+
  sizes.next(); //-
  see(value); //? value
}

{
  const names = new Set(['a', 'b']).keys(); //+
  const copy = Array.from(names); //+
  let count = 0;
  for (const name of names) count++;
  const { done } = names.next(); //+
  see(done, copy, count); //? done
}

{
  const words = 'a b'.matchAll(/\w/g); //+
  const [first] = words; //+
  const rest = [...words]; //+
  see(rest.length, first); //? rest.length
}

{
  function* upTo(most) {
    for (let i = 0; i < most; i++) yield i;
  }
  const numbers = upTo(5); //+
  const enough = 1; //+
  for (const number of numbers) {
    if (number === enough) break; //+
  }
  const rest = [...numbers]; //+
  see(rest.length); //? rest.length
}

{
  function* pair() {
    yield 1;
    yield 2;
  }
  const numbers = pair(); //+
  const others = pair(); //-
  numbers.return(); //+
  others.return(); //-
  const { done } = numbers.next(); //+
  see(done); //? done
}

{
  function* pair() {
    yield 1;
    yield 2;
  }
  const numbers = pair(); //+
  const most = Math.max(...numbers); //+
  const list = Array.from(numbers); //+
  see(list.length, most); //? list.length
}

{
  const sizes = [1, 2].values(); //+
  function* all() {
    yield* sizes; //+
  }
  see([...all()]); //+
  const { done } = sizes.next(); //+
  see(done); //? done
}
