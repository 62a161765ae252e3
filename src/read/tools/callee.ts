import { ts } from "ts-morph";
import { lowerFirstWord } from "../../model/names.js";
import type { Callee } from "../../model/tool.js";
import { membersOf, type ReadContext } from "../read-context.js";
import { functionOf, nameOf, ownerOf } from "./syntax.js";

/** A marked declaration that generated code can call. */
export interface Target {
  callee: Callee;
  /** The name as declared, if it has one. */
  name: string | undefined;
  signature: ts.Signature;
  /** The function as written, which knows the parameters' names and defaults. */
  body: ts.SignatureDeclaration | undefined;
}

interface Obstacle {
  message: string;
  fix: string;
}

const NOT_A_FUNCTION: Obstacle = {
  message: "@tool is on something that is not a function.",
  fix: "Put it on an exported function, an exported const that holds one, or a method of an exported class or object.",
};

/** The declaration that a comment on a statement is about. */
export function declarationOf(node: ts.Node): ts.Node {
  if (!ts.isVariableStatement(node)) return node;
  const { declarations } = node.declarationList;
  return declarations.length === 1 ? declarations[0]! : node;
}

export function findTarget(
  readContext: ReadContext,
  marked: ts.Node,
  isExternal: boolean,
): Target | Obstacle {
  const { checker } = readContext;
  const node = declarationOf(marked);
  const isCandidate =
    ts.isFunctionDeclaration(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isExportAssignment(node) ||
    ts.isMethodDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isShorthandPropertyAssignment(node);
  if (!isCandidate) return NOT_A_FUNCTION;
  const isDeclared = !!(
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient
  );
  if ((isDeclared && !isExternal) || node.getSourceFile().isDeclarationFile)
    return {
      message: "@tool is on a declaration that has no code.",
      fix: "Put it on a function that calls this one. If it runs elsewhere, such as in a browser, declare it in a .ts file with @external.",
    };
  if (isExternal && !isDeclared)
    return {
      message: "This tool is @external, so its code would never run.",
      fix: "Write it as `export declare function`, with no body, or remove @external.",
    };
  const callee = locate(checker, node);
  if ("message" in callee) return callee;

  const held = ts.isExportAssignment(node) ? node.expression : node;
  const signatures = checker.getTypeAtLocation(held).getCallSignatures();
  if (signatures.length === 0) return NOT_A_FUNCTION;
  const index =
    signatures.length === 1
      ? 0
      : signatures.findIndex(({ declaration }) => declaration === node);
  if (index < 0)
    return {
      message: `This function has ${signatures.length} overloads, and a tool has one signature.`,
      fix: "Move the comment to the overload that the model should call, or to a function that calls it.",
    };
  if (signatures.length > 1)
    callee.overload = { index, count: signatures.length };
  const obstacle = obstacleToCalling(node, callee);
  if (obstacle) return obstacle;
  const name = ts.isExportAssignment(node)
    ? nameOf(functionOf(node))
    : nameOf(node);
  return {
    callee,
    name,
    signature: signatures[index]!,
    body: functionOf(node),
  };
}

function obstacleToCalling(
  node: ts.Node,
  { path, instance }: Callee,
): Obstacle | undefined {
  const body = functionOf(node) as ts.FunctionDeclaration | undefined;
  const isAsync =
    body && ts.getCombinedModifierFlags(body) & ts.ModifierFlags.Async;
  if (body?.asteriskToken && !isAsync)
    return {
      message: "@tool is on a generator that is not async.",
      fix: "Make it async, so that each `yield` is progress and its `return` is the result. Or collect the values and return them.",
    };
  const first = body?.parameters[0];
  const needsThis =
    first &&
    nameOf(first) === "this" &&
    !/^(void|any|unknown)$/.test(first.type?.getText() ?? "any");
  if (needsThis && path.length === 1 && !instance)
    return {
      message:
        "This function needs a `this`, and a tool is called without one.",
      fix: "Make it a parameter marked @context.",
    };
  // An ES module finds all of a CommonJS file's exports under `default`.
  if (
    path[0] === "default" &&
    !instance &&
    /\.c[jt]s$/.test(node.getSourceFile().fileName)
  )
    return {
      message:
        "The default export of a CommonJS file depends on what imports it.",
      fix: "Export it by name.",
    };
  return undefined;
}

function locate(checker: ts.TypeChecker, node: ts.Node): Callee | Obstacle {
  const { parent } = node;
  const isInClass = ts.isClassLike(parent);
  if (!isInClass && !ts.isObjectLiteralExpression(parent))
    return locateExport(node);

  const flags = ts.getCombinedModifierFlags(node as ts.Declaration);
  const name = nameOf(node);
  if (
    name === undefined ||
    flags & ts.ModifierFlags.NonPublicAccessibilityModifier
  )
    return {
      message: "@tool is on a method that cannot be called from outside.",
      fix: "Make it, and whatever holds it, public and with a plain name.",
    };
  if (!isInClass && isReplaced(checker, parent, node, name))
    return {
      message: `A later spread may replace \`${name}\`, and then another function would run.`,
      fix: "Move the spread to the top of the object.",
    };
  const holder = ownerOf(parent);
  const outer = locate(checker, holder);
  if ("message" in outer) return outer;
  const { path, instance } = outer;
  if (!isInClass || flags & ts.ModifierFlags.Static)
    return instance
      ? { path, instance: { ...instance, path: [...instance.path, name] } }
      : { path: [...path, name] };
  if (instance)
    return {
      message: "@tool is on a method of a class that lives on an instance.",
      fix: "Move the class to the top level of the file, and export it.",
    };
  const className = nameOf(holder);
  if (className)
    return { path, instance: { key: lowerFirstWord(className), path: [name] } };
  return {
    message: "@tool is on a method of a class with no name.",
    fix: "Name the class: its instance is found in the context under that name.",
  };
}

function isReplaced(
  checker: ts.TypeChecker,
  { properties }: ts.ObjectLiteralExpression,
  member: ts.Node,
  name: string,
): boolean {
  return properties.some(
    (other) =>
      other.pos > member.pos &&
      ts.isSpreadAssignment(other) &&
      membersOf(checker.getTypeAtLocation(other.expression)).some(
        (type) => type.getProperty(name) ?? type.getStringIndexType(),
      ),
  );
}

function locateExport(node: ts.Node): Callee | Obstacle {
  const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  const flags = ts.getCombinedModifierFlags(node as ts.Declaration);
  const name = nameOf(node);
  const { parent } = statement;
  const namespace = ts.isModuleBlock(parent) ? parent.parent : parent;
  const isExported = flags & ts.ModifierFlags.Export || namespace === parent;
  if (ts.isModuleDeclaration(namespace) && name && isExported) {
    const outer = locateExport(namespace);
    return "message" in outer ? outer : { path: [...outer.path, name] };
  }
  if (!ts.isSourceFile(parent))
    return {
      message: "@tool is on a function that no other file can import.",
      fix: "Move it to the top level of the file, and export it.",
    };
  if (
    ts.isExportAssignment(node)
      ? !node.isExportEquals
      : flags & ts.ModifierFlags.Default
  )
    return { path: ["default"] };
  if (name && flags & ts.ModifierFlags.Export) return { path: [name] };

  for (const other of parent.statements) {
    if (
      ts.isExportAssignment(other) &&
      !other.isExportEquals &&
      other.expression.getText() === name
    )
      return { path: ["default"] };
    const isLocalList =
      ts.isExportDeclaration(other) &&
      !other.moduleSpecifier &&
      !other.isTypeOnly;
    const specifiers =
      isLocalList && other.exportClause && ts.isNamedExports(other.exportClause)
        ? other.exportClause.elements
        : [];
    const found = specifiers.find(
      (each) =>
        !each.isTypeOnly && (each.propertyName ?? each.name).text === name,
    );
    if (found) return { path: [found.name.text] };
  }
  return {
    message: `@tool needs ${name ? `\`${name}\`` : "this"} to be exported, so that the generated code can call it.`,
    fix: "Add `export` in front of it.",
  };
}
