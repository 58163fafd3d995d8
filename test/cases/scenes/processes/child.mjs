import fs from 'node:fs';
import { parseArgs } from 'node:util';
const task = process.argv[2];

if (task === 'answer')
  process.once('message', (message) => {
    const words = message.text.split(' ').length; //+
    const unit = message.unit + '²'; //-
    process.send({ words, unit }, () => process.disconnect()); //+
  });

if (task === 'json') {
  const total = 40 + 2; //+
  const currency = 'EUR'; //-
  console.error('working'); //-
  console.log(JSON.stringify({ total, currency })); //+
}

if (task === 'upper') {
  const upper = fs.readFileSync(0, 'utf8').toUpperCase(); //+
  console.log('%s!', upper); //+
}

if (task === 'fail') {
  const code = 2 * 2; //+
  console.log('about to fail'); //-
  process.exitCode = code; //+
}

if (task === 'count') {
  let length = 0;
  for await (const chunk of process.stdin) length += chunk.length; //+
  process.stdout.write(String(length)); //+
}

if (task === 'json') {
  const kept = 1; //+
  const dropped = 2; //-
  fs.writeFileSync('saved.json', JSON.stringify({ kept, dropped })); //+
}

const limit = task.length; //+
if (task === 'throw') throw new RangeError(`over ${limit}`); //+

if (task === 'clone') {
  const stock = new Map([['tea', 5]]); //+
  const day = 'Monday'; //-
  process.send({ stock, day }, () => process.disconnect()); //+
}

if (task === 'limit') {
  const most = Number(process.env.MOST); //? most
  process.exitCode = most;
}

if (task === 'size') {
  const { size } = parseArgs({ options: { size: { type: 'string' } }, allowPositionals: true }).values; //? size
}
