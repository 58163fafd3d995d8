// kind: relevant
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
const isMember = false; //+
const isLoud = false; //-
const [answer] = await once(new Worker('./worker.mjs', { workerData: { isMember, isLoud } }), 'message');
const due = answer.due; //? due
