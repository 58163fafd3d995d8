// Runs one workload, and reports the CPU time that it took in all threads, in microseconds. ES5, for Jalangi2.
/* eslint-disable @typescript-eslint/no-require-imports */
var before = process.cpuUsage();
if (process.env.SIZE) process.argv[2] = process.env.SIZE;
var result = require(process.env.WORKLOAD);
var used = process.cpuUsage(before);
console.error('cpu ' + (used.user + used.system));
console.error('peak ' + process.resourceUsage().maxRSS);
if (typeof result === 'string') console.log(result);
