// kind: relevant
import { EventEmitter } from 'node:events';
import close, { open as begin, state, opened } from './store.mjs';
import * as store from './store.mjs';

const isMorning = false; //+
const isNoisy = false; //-
if (isMorning) { //+
  begin();
}
if (isNoisy) { //-
  store.ring();
}
console.log(opened); //? opened

const isEvening = false; //+
if (isEvening) { //+
  close();
}
console.log(state.closed); //? state.closed

const isQuiet = false; //+
if (isQuiet) { //+
  store.mute();
}
const muted = store.muted; //+
console.log(muted); //? muted

const wait = 1; //+
let reply = 'none'; //+
async function ask(ms) {
  await null;
  if (ms > 5) { //+
    reply = await Promise.resolve('late');
  }
}
await ask(wait); //+
console.log(reply); //? reply

const isArmed = false; //+
let alarms = 0; //+
if (isArmed) { //+
  setTimeout(() => alarms++, 0);
}
await new Promise((resolve) => setTimeout(resolve, 2)); //-
console.log(alarms); //? alarms

const isChanged = false; //+
let saves = 0; //+
const bus = new EventEmitter();
bus.on('change', () => { saves++; });
if (isChanged) { //+
  bus.emit('change');
}
console.log(saves); //? saves

const most = 0; //+
let produced = 0; //+
function* produce() {
  while (produced < most) { //+
    yield produced++;
  }
}
[...produce()];
console.log(produced); //? produced
