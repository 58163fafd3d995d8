import { parentPort, workerData } from 'node:worker_threads';
const gross = workerData.price * 1.2; //+
const boxes = workerData.count + 1; //-
parentPort.postMessage({ gross, boxes }); //+
