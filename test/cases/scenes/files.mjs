import { once } from 'node:events';
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
for (const left of ['link', 'log.txt', 'again.txt']) await fsp.unlink(left).catch(() => {});
fs.mkdirSync('deep', { recursive: true });
fs.symlinkSync('.', 'link');

const stale = 'old'; //-
fs.writeFileSync('a.txt', stale); //-
const fresh = 'new'; //+
fs.writeFileSync('deep/../a.txt', fresh); //+
const other = 'new'; //-
fs.writeFileSync('b.txt', other); //-
const latest = fs.readFileSync(path.resolve('link/a.txt'), 'utf8'); //? latest

const first = 'één\n'; //+
await fsp.appendFile(new URL('./log.txt', import.meta.url), first); //+
const second = Buffer.from('two\n'); //+
await new Promise((done) => fs.appendFile('log.txt', second, done)); //+
const log = await new Promise((done) => fs.readFile('log.txt', (_, bytes) => done(bytes.toString()))); //? log

const port = 80; //+
const host = 'shop'; //-
await fsp.writeFile('next.json', `${JSON.stringify({ host, server: { port } }, null, 2)}\n`); //+
await fsp.rename('next.json', 'settings.json'); //+
fs.copyFileSync('settings.json', 'copy.json'); //+
const settings = JSON.parse(await promisify(fs.readFile)('copy.json', 'utf8')); //+
const found = settings.server.port; //? found

const removed = 'gone'; //-
fs.appendFileSync('again.txt', removed); //-
fs.unlinkSync('again.txt'); //+
const kept = 'here'; //+
fs.appendFileSync('again.txt', kept); //+
const again = await fsp.readFile('again.txt', { encoding: 'hex' }); //? again

const handle = await fsp.open('table.bin', 'w+');
const replaced = 'aaaa'; //-
await handle.write(replaced); //-
const beside = 'bbbb'; //-
await handle.write(beside); //-
const record = Buffer.from('cccc'); //+
await handle.write(record, 0, 4, 0); //+
const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0); //+
await handle.close();
const row = buffer.toString(); //? row

const descriptor = fs.openSync('parts.txt', 'w');
const head = 'head'; //+
fs.writeSync(descriptor, head); //+
fs.closeSync(descriptor);
const part = Buffer.alloc(8);
fs.readSync(fs.openSync('parts.txt'), part); //+
const start = part.toString('utf8', 0, 4); //? start

const out = fs.createWriteStream('long.txt');
const body = 'x'.repeat(100_000); //+
out.write(body); //+
const tail = 'end'; //+
out.end(tail); //+
await once(out, 'close');
await pipeline(fs.createReadStream('long.txt'), fs.createWriteStream('piped.txt'));
let streamed = '';
for await (const chunk of fs.createReadStream('piped.txt', 'utf8')) streamed += chunk; //+
const size = streamed.length; //? size
