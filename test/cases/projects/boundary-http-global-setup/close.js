module.exports = () => globalThis.server.close().closeAllConnections();
