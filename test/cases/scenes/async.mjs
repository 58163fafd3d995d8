import { EventEmitter } from 'node:events';
const see = () => {};

{
  const answer = 42; //+
  const promise = new Promise((resolve) => {
    setTimeout(() => resolve(answer), 1); //+
  });
  see(await promise); //? await promise
}

{
  const reason = 'offline'; //+
  const skipped = 1; //-
  const text = await Promise.reject(new Error(reason)) //+
    .then(() => skipped)
    .catch((error) => error.message); //+
  see(text); //? text
}

{
  const a = 1; //-
  const b = 2; //+
  async function* pages() {
    yield a;
    await null;
    yield b; //+
  }
  let last; //-
  for await (const page of pages()) last = page; //+
  see(last); //? last
}

{
  const a = 1; //-
  const b = 2; //+
  const double = async (n) => n * 2; //+
  const reports = await Promise.allSettled([a, b].map(double)); //+
  see(reports[1].value); //? reports[1].value
}

{
  const fast = 'fast'; //+
  const slow = 'slow'; //-
  const winner = await Promise.race([new Promise((resolve) => setTimeout(resolve, 20, slow)), Promise.resolve(fast)]); //+
  see(winner); //? winner
}

{
  const missing = null; //+
  async function load() {
    await null;
    return missing.field; //+
  }
  let outcome = 'ok'; //-
  await load().catch(() => (outcome = 'failed')); //+
  see(outcome); //? outcome
}

{
  const waited = Promise.resolve(1); //-
  await waited; //-
  const independent = 2; //+
  see(independent); //? independent
}

{
  class Shop extends EventEmitter {}
  const shop = new Shop(); //+
  let total = 0; //-
  shop.once('sale', (price) => (total = price)); //+
  shop.emit('other', 1); //-
  shop.emit('sale', 5); //+
  see(total); //? total
}
