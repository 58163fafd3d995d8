// `node:url`, with the browser's classes.
export const { URL, URLSearchParams } = globalThis;
export const pathToFileURL = (path: string): URL => Object.assign(new URL('file:'), { pathname: path });
export const fileURLToPath = (given: string | URL): string => decodeURIComponent(new URL(given).pathname);
export default { URL, URLSearchParams, pathToFileURL, fileURLToPath };
