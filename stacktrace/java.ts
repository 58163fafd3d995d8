// Frames of the JVM. They name a class and a file, from which the path follows: `a.b.C.m(C.java:1)` is in `a/b/C.java`.
import type { StackFrame } from './stack.ts';

/** A loader and a module may stand before the class, and a logger may add the jar. */
const FRAME =
  /^at (?:[^\s/(]*\/){0,2}((?:[^\s./(]+\.)*)([^\s./(]+)\.([^./(]+)\(([^\s():]+\.(?:java|kts?|groovy|scala)):([1-9]\d*)\)/;

export function javaFrame(text: string): StackFrame | undefined {
  const [, inPackage, type, method, file, line] = FRAME.exec(text) ?? [];
  if (file === undefined) return undefined;
  return { location: inPackage.replaceAll('.', '/') + file, line: Number(line), function: `${type}.${method}` };
}

export const isJvmSource = (file: string): boolean => /\.(?:java|kts?|groovy|scala)$/.test(file);

/** The package that a source declares, as a folder, or `.` for none. Scala may declare it in several steps. */
export function packageFolderOf(source: string): string {
  const code = source.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  const steps = [...code.matchAll(/^\s*package\s+(?:object\s+)?([\p{ID_Continue}.`]+)/gmu)].map(([, name]) => name);
  return steps.join('.').replaceAll('`', '').replaceAll('.', '/') || '.';
}

/** The platform, and what runs tests. */
export const isJvmLibrary = (file: string): boolean =>
  isJvmSource(file) &&
  /^(?:javax?|jakarta|jdk|sun|com\/sun|kotlinx?|scala|groovy|junit|androidx?|com\/android|dalvik|org\/(?:junit|opentest4j|testng|hamcrest|assertj|mockito|gradle|springframework|apache\/maven))\//.test(
    file,
  );
