// Which files hold code, by their names. This runs inside the program too, so it calls nothing that can be replaced.
import { exec, matches, sliceText } from './captured.ts';

const SCRIPT = /(?:\.[cm]?[jt]sx?|(?:^|[\\/])\.?[^\\/.]+)$/;
/** Svelte also compiles the runes in `cart.svelte.ts` and `cart.svelte.test.ts`. */
const COMPONENT = /\.(?:vue|svelte(?:(?:\.[\w-]+)*\.[jt]s)?)$/;
const COMPILED = /\?[\da-f]{12}\.js$/;

/** JavaScript or TypeScript. A file with no extension is a command, which Node runs as JavaScript. */
export const isScriptFile = (path: string): boolean => matches(SCRIPT, path);

/** A file that only its framework's compiler understands. whyslice instruments what that makes of it. */
export const isComponent = (path: string): boolean => matches(COMPONENT, path);

/** Whether a file is TypeScript or JSX, which some compiler must turn into JavaScript. */
export const needsCompiler = (path: string): boolean =>
  matches(/\.(?:[cm]?ts|[jt]sx)$/, path) && !matches(/[\\/]node_modules[\\/]/, path);

/** The name of a compiled component, which is in no folder. One component is compiled otherwise for server and browser. */
export const compiledName = (component: string, digest: string): string =>
  `${component}?${sliceText(digest, 0, 12)}.js`;

/** The component behind such a name. Any other name stands for itself. */
export const fileOnDisk = (name: string): string => sliceText(name, 0, exec(COMPILED, name)?.index);
