const ts = require('typescript');
const shape = (n) => `export class Shape${n}<T extends { size: number }> {
  constructor(private readonly parts: T[]) {}
  total(scale = ${n}): number { return this.parts.reduce((sum, { size }) => sum + size * scale, 0); }
}
export const wrong${n}: string = new Shape${n}([{ size: 1 }]).total();
`;
const text = Array.from({ length: process.env.SMALL ? 1 : 40 }, (_, n) => shape(n)).join('');
const options = {
  target: ts.ScriptTarget.ES5,
  lib: ['lib.es5.d.ts'],
  noLib: Boolean(process.env.SMALL),
  types: [],
  strict: true,
};
const host = ts.createCompilerHost(options);
const { getSourceFile } = host;
host.getSourceFile = (name, ...rest) =>
  name === 'main.ts' ? ts.createSourceFile(name, text, options.target) : getSourceFile(name, ...rest);
const program = ts.createProgram(['main.ts'], options, host);
const complaints = program.getSemanticDiagnostics(program.getSourceFile('main.ts'));
let emitted = '';
program.emit(undefined, (name, code) => (emitted = code));
const result = (module.exports = `${complaints.length} complaints, ${emitted.length} characters`);
