// Runs one workload, and reports the CPU time that it took in all threads, in microseconds.
const { createRequire } = process.getBuiltinModule('node:module');

const before = process.cpuUsage();
createRequire(__filename)(process.env.WORKLOAD);
const { user, system } = process.cpuUsage(before);
console.error(`cpu ${user + system}`);
