// The program may replace any built-in, and must never see whyslice call the replacement. So once it has started,
// whyslice's code in its process uses only what it has captured before; see analysis/intrinsics.ts.
//
// Code that runs before the program is free: the top level of a module, functions whose comment has the tag
// `@startup`, and local functions that only such code calls. A function that it makes is not free, since that may be
// called later, unless it is the callback of a method such as `map`.
import ts from 'typescript';

const FIXED_GLOBALS = new Set(['undefined', 'NaN', 'Infinity']);
const CALLS_BACK_AT_ONCE = /^(every|filter|find|findIndex|flatMap|forEach|map|some)$/;
/** A `Safe` class has its own copies of its methods, and V8 makes those of a `CallSite` read-only. */
const FIXED_TYPE = /^(Safe[A-Z]|CallSite$)/;
/** The classes behind types of TypeScript's that name none. */
const CLASSES = { ArrayBufferView: DataView, ReadonlyMap: Map, ReadonlySet: Set };

const isBuiltIn = (declaration) =>
  /\/node_modules\/(typescript\/lib|@types\/node)\//.test(declaration.getSourceFile().fileName);
const hasStartupTag = (declaration) => ts.getJSDocTags(declaration).some((tag) => tag.tagName.text === 'startup');
const isCallable = (type) => type.getCallSignatures().length + type.getConstructSignatures().length > 0;
const isCallback = (node) => CALLS_BACK_AT_ONCE.test(node.parent.callee?.property?.name);
const isOnlyComparedOrSet = (node) =>
  /^[!=]==$/.test(node.parent.operator) || (node.parent.operator === '=' && node.parent.left === node);

/** Types do not tell a getter from data, so this asks the class itself. */
const isGetter = (owner, key) => (CLASSES[owner] ?? globalThis[owner])?.prototype?.__lookupGetter__(key) !== undefined;

export default {
  meta: {
    type: 'problem',
    schema: [],
    messages: {
      replaceable: 'The program can replace `{{name}}`. Capture it beforehand, as analysis/intrinsics.ts does.',
      untyped: 'This may be a built-in method, which the program can replace. Give the receiver a type.',
      implicit: '{{syntax}} uses {{hook}}, which the program can replace.',
      startup: '`{{name}}` is tagged @startup, but this code may run after the program has started.',
    },
  },
  create(context) {
    const { sourceCode } = context;
    const { program, esTreeNodeToTSNodeMap: tsNodes } = sourceCode.parserServices;
    const checker = program.getTypeChecker();
    const report = (node, messageId, data) => context.report({ node, messageId, data });

    function typesOf(node) {
      const type = checker.getNonNullableType(checker.getTypeAtLocation(tsNodes.get(node)));
      return type.isUnion() ? type.types : [type];
    }

    /** The uses of a named function; nothing if it has no name, or other files can use it. */
    function usesOf(fn) {
      const declaration = fn.type === 'FunctionDeclaration' ? fn : fn.parent.init === fn && fn.parent.parent;
      if (!declaration || declaration.parent.type.startsWith('Export')) return undefined;
      const [variable] = sourceCode.getDeclaredVariables(fn.type === 'FunctionDeclaration' ? fn : fn.parent);
      return variable.references.filter((use) => !use.init).map((use) => use.identifier);
    }

    /** `callers` are the functions whose uses are being followed, which ends a recursion. */
    function runsLater(node, callers = []) {
      for (let inner = node, outer; (outer = inner.parent); inner = outer) {
        if (outer.type === 'PropertyDefinition' && !outer.static && inner === outer.value) return true;
        if (!/^(Arrow)?Function(Declaration|Expression)$/.test(outer.type) || isCallback(outer)) continue;
        if (hasStartupTag(tsNodes.get(outer)) || callers.includes(outer)) return false;
        const isEarly = (use) => (use.parent.callee === use || isCallback(use)) && !runsLater(use, [...callers, outer]);
        return !usesOf(outer)?.every(isEarly);
      }
      return false;
    }

    /** The members that a key may name. TypeScript finds one under a symbol only by its internal name. */
    function membersOf(type, key, isComputed) {
      if (!isComputed) return [type.getProperty(key.name ?? `${key.value}`)];
      return typesOf(key).map(({ escapedName, value }) =>
        escapedName
          ? type.getProperties().find((member) => member.escapedName === escapedName)
          : type.getProperty(`${value}`),
      );
    }

    function checkMember(node, object, key) {
      if (!runsLater(node)) return;
      for (const type of typesOf(object)) {
        if (type.flags & ts.TypeFlags.Any && node.parent.callee === node) return report(node, 'untyped');
        if (FIXED_TYPE.test(type.symbol?.name)) continue;
        for (const member of membersOf(checker.getApparentType(type), key, node.computed)) {
          const declaration = member?.declarations?.find(isBuiltIn);
          if (!declaration) continue;
          const isMethod = isCallable(checker.getNonNullableType(checker.getTypeOfSymbol(member)));
          const owner = declaration.parent.name?.text;
          // The functions in a descriptor are the program's own.
          if (isMethod ? !isOnlyComparedOrSet(node) && !/Descriptor$/.test(owner) : isGetter(owner, member.name))
            return report(key, 'replaceable', { name: checker.symbolToString(member) });
        }
      }
    }

    function checkReference({ identifier: node, resolved, isValueReference }) {
      if (!isValueReference || /^TS(TypeQuery|QualifiedName)$/.test(node.parent.type) || !runsLater(node)) return;
      const { name } = node;
      const [definition] = resolved?.defs ?? [];
      if (!definition) return FIXED_GLOBALS.has(name) || name === 'arguments' || report(node, 'replaceable', { name });
      // `syncBuiltinESMExports` changes even a function that was imported by name from one of Node's modules.
      if (definition.node.type === 'ImportSpecifier' && definition.parent.source.value.startsWith('node:')) {
        if (typesOf(node).some(isCallable)) report(node, 'replaceable', { name });
      } else if (typesOf(node).some((type) => type.symbol?.declarations?.some(hasStartupTag)))
        report(node, 'startup', { name });
    }

    const implicit = (syntax, hook) => (node) => runsLater(node) && report(node, 'implicit', { syntax, hook });

    return {
      Program: () => sourceCode.scopeManager.scopes.forEach((scope) => scope.references.forEach(checkReference)),
      MemberExpression: (node) => checkMember(node, node.object, node.property),
      'ObjectPattern > Property': (node) => checkMember(node, node.parent, node.key),
      ForOfStatement: implicit('`for-of`', 'an iterator'),
      ForInStatement: implicit('`for-in`', 'the keys of `Object.prototype`'),
      ArrayPattern: implicit('Array destructuring', 'an iterator'),
      ':not(ObjectExpression) > SpreadElement': implicit('Spreading', 'an iterator'),
      'YieldExpression[delegate=true]': implicit('`yield*`', 'an iterator'),
      AwaitExpression: implicit('`await`', '`Promise.prototype.constructor`'),
      'BinaryExpression[operator="instanceof"]'(node) {
        if (typesOf(node.right).some((type) => type.symbol?.declarations?.some(isBuiltIn)))
          implicit('`instanceof`', '`Symbol.hasInstance`')(node);
      },
      'TemplateLiteral > :not(TemplateElement)'(node) {
        if (typesOf(node).some((type) => type.flags & ts.TypeFlags.Object))
          implicit('An object in a template', '`toString`')(node);
      },
      'ClassBody[parent.superClass.type]'(node) {
        if (!node.body.some((member) => member.kind === 'constructor'))
          report(node, 'implicit', { syntax: 'In Node 20 an implicit constructor', hook: 'an iterator' });
      },
    };
  },
};
