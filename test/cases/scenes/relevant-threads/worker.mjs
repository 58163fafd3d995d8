import { parentPort, workerData } from 'node:worker_threads';
let due = 40; //+
let greeting = 'hello'; //-
if (workerData.isMember) due -= 5; //+
if (workerData.isLoud) greeting += '!'; //-
parentPort.postMessage({ due, greeting }); //+
