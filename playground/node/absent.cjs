// Stands for what whyslice imports and the playground never calls, such as the means to start a process.
module.exports = {};
