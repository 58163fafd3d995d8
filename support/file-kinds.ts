// Which files hold code, by their names. This runs inside the program too, so it calls nothing that can be replaced.
// The page uses it as well, so it cannot import the intrinsics, which need Node.
const exec = Function.prototype.call.bind(RegExp.prototype.exec) as (pattern: RegExp, text: string) => unknown;

const SCRIPT = /(?:\.[cm]?[jt]sx?|(?:^|[\\/])\.?[^\\/.]+)$/;
/** Svelte also compiles the runes in `cart.svelte.ts` and `cart.svelte.test.ts`. */
const COMPONENT = /\.(?:vue|svelte(?:(?:\.[\w-]+)*\.[jt]s)?)$/;
const COMPILED = /\?[\da-f]{12}\.js$/;

/** JavaScript or TypeScript. A file with no extension is a command, which Node runs as JavaScript. */
export const isScriptFile = (path: string): boolean => exec(SCRIPT, path) !== null;

/** A file that only its framework's compiler understands. whyslice instruments what that makes of it. */
export const isComponent = (path: string): boolean => exec(COMPONENT, path) !== null;

/** The name of a compiled component, which is in no folder. One component is compiled otherwise for server and browser. */
export const compiledName = (component: string, digest: string): string => `${component}?${digest.slice(0, 12)}.js`;

/** The component behind such a name. Any other name stands for itself. */
export const fileOnDisk = (name: string): string => name.replace(COMPILED, '');
