import { exec, execFileSync, fork, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';
const node = process.execPath;

const forked = fork('child.mjs', ['answer']);
const text = 'a b'; //+
const unit = 'cm'; //-
forked.send({ text, unit, at: new Date(0), nothing: undefined }); //+
const [answer] = await once(forked, 'message');
const words = answer.words; //? words

const printed = JSON.parse(execFileSync(node, ['child.mjs', 'json'])); //+
const total = printed.total; //? total

const input = 'tea'; //+
const { stdout } = spawnSync(node, ['child.mjs', 'upper'], { input, encoding: 'utf8' }); //? stdout

let failure;
try {
  await promisify(exec)(`"${node}" child.mjs fail`); //+
} catch (error) {
  failure = error; //+
}
const code = failure.code; //? code

const spawned = spawn(node, ['child.mjs', 'count']);
const line = 'one\n'; //+
spawned.stdin.end(line); //+
let counted = '';
spawned.stdout.on('data', (chunk) => (counted += chunk)); //+
await once(spawned, 'close');
const count = Number(counted); //? count

const saved = JSON.parse(fs.readFileSync('saved.json', 'utf8')).kept; //? saved

let status;
try {
  execFileSync(node, ['child.mjs', 'throw'], { stdio: 'pipe' }); //+
} catch (error) {
  status = error.status; //? status
}

const cloning = fork('child.mjs', ['clone'], { serialization: 'advanced' });
const stock = (await once(cloning, 'message'))[0].stock.get('tea'); //? stock

const most = 3 - 3; //+
const least = 0; //-
process.env.LEAST = least; //-
spawnSync(node, ['child.mjs', 'limit'], { env: { ...process.env, MOST: most } }); //+

const size = 6 * 7; //+
spawnSync(node, ['child.mjs', 'size', `--size=${size}`]); //+
