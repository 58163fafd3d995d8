// What a file imports, in any syntax: statically, dynamically, by `require`, or for a type.
import path from 'node:path';

/** The path of a file from the project's root, with `/` on every system. */
export const projectPath = ({ cwd }, file) => path.relative(cwd, file).replaceAll(path.sep, '/');

/** Some files are loaded by the name that they have once they are compiled. */
export const targetOf = (file, specifier) =>
  path.posix.join(path.posix.dirname(file), specifier).replace(/\.(c?)js$/, '.$1ts');

/** The names of the values that an import takes. `*` stands for a whole module. */
function valuesOf(node) {
  if (node.type === 'TSImportType' || node.importKind === 'type' || node.exportKind === 'type') return [];
  if (!node.specifiers?.length) return ['*'];
  return node.specifiers
    .filter((each) => each.importKind !== 'type' && each.exportKind !== 'type')
    .map((each) => (each.type === 'ExportSpecifier' ? each.local.name : (each.imported?.name ?? '*')));
}

/** The listeners of a rule. `check` gets each import's `target`: a path in the project, or the name of a package. */
export function onImports(context, check) {
  const file = projectPath(context, context.filename);
  const visit = (node, source) => {
    if (typeof source?.value !== 'string') return;
    const target = source.value.startsWith('.') ? targetOf(file, source.value) : source.value.replace(/^node:/, '');
    check({ node: source, file, target, isLocal: source.value.startsWith('.'), values: valuesOf(node) });
  };
  return {
    'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType': (node) =>
      visit(node, node.source),
    'CallExpression[callee.name="require"]': (node) => visit(node, node.arguments[0]),
  };
}
