// Values that Node takes, and that a model must neither refuse nor change.
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';

try {
  console.log(AbortSignal.any([{ aborted: true, reason: 'foreign' }]).reason);
} catch (error) {
  console.log(error.code);
}

const nested = '['.repeat(20_000) + ']'.repeat(20_000);
console.log((await json(Readable.from([nested]))).length);

const id = JSON.rawJSON?.('12345678901234567890');
console.log(await Response.json({ id, price: 1.5 }).text());
