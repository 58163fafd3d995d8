// kind: forward
import { once } from 'node:events';
import fs from 'node:fs';
import { Worker } from 'node:worker_threads';
const price = 10; //? price
const count = 3;
const [answer] = await once(new Worker('./worker.mjs', { workerData: { price, count } }), 'message');
const gross = answer.gross; //+
const boxes = answer.boxes; //-
fs.writeFileSync('gross.txt', `${gross}`); //+
fs.writeFileSync('boxes.txt', `${boxes}`); //-
const read = fs.readFileSync('gross.txt', 'utf8'); //+
const other = fs.readFileSync('boxes.txt', 'utf8'); //-
