// Members, read-only flags and value types of the Plugin API, read from @figma/plugin-typings.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { cached, MODULES } from "../cache.js";

const SOURCE = path.join(MODULES, "@figma/plugin-typings/plugin-api.d.ts");
const EDITORS = { "Figma Design": ["figma", "dev"], FigJam: ["figjam"], "Figma Slides": ["slides"] };
const ANY = { is: "any" };

function derive() {
  const ts = createRequire(import.meta.url)("typescript");
  const source = ts.createSourceFile(SOURCE, fs.readFileSync(SOURCE, "utf8"), ts.ScriptTarget.Latest, true);
  const declarations = new Map(source.statements.map((node) => [node.name.text, node]));

  function typeOf(node) {
    if (!node) return ANY;
    const text = node.getText();
    if (["number", "string", "boolean"].includes(text)) return { is: text };
    if (text === "undefined") return { is: "undefined" };
    if (text === "null") return { is: "literal", value: null };
    if (ts.isLiteralTypeNode(node)) return { is: "literal", value: JSON.parse(text.replaceAll("'", '"')) };
    if (ts.isParenthesizedTypeNode(node)) return typeOf(node.type);
    if (ts.isFunctionTypeNode(node)) return { is: "function" };
    if (ts.isArrayTypeNode(node)) return { is: "array", of: typeOf(node.elementType) };
    if (ts.isTupleTypeNode(node)) return { is: "tuple", of: node.elements.map(typeOf) };
    if (ts.isTypeLiteralNode(node)) return { is: "object", ...membersOf(node) };
    if (ts.isMappedTypeNode(node)) {
      return { is: "object", members: {}, key: typeOf(node.typeParameter.constraint), index: typeOf(node.type) };
    }
    if (ts.isIntersectionTypeNode(node)) return typeOf(node.types.at(-1));
    if (ts.isUnionTypeNode(node)) {
      // figma.mixed can be read but never written.
      return { is: "union", of: node.types.filter((type) => !type.getText().includes("'mixed'")).map(typeOf) };
    }
    if (!ts.isTypeReferenceNode(node)) return ANY;
    const name = node.typeName.getText();
    if (name === "Array" || name === "ReadonlyArray") return { is: "array", of: typeOf(node.typeArguments[0]) };
    if (name === "Uint8Array") return { is: "bytes" };
    return declarations.has(name) ? { is: "named", name } : ANY;
  }

  function membersOf(node) {
    const found = { members: {}, bases: [] };
    for (const base of node.heritageClauses?.flatMap((clause) => clause.types) ?? []) {
      const name = base.expression.getText();
      if (!declarations.has(name)) continue;
      const inherited = membersOf(declarations.get(name));
      Object.assign(found.members, inherited.members);
      found.bases.push(name, ...inherited.bases);
    }
    const own = Object.create(null);
    for (const member of node.members) {
      if (ts.isIndexSignatureDeclaration(member)) {
        found.index = typeOf(member.type);
        continue;
      }
      const name = member.name.text ?? member.name.expression.text;
      const only = /This API is only available in (Figma Design|FigJam|Figma Slides)\s*\n/.exec(member.getFullText());
      own[name] ??= { editors: only ? EDITORS[only[1]] : undefined };
      if (ts.isMethodSignature(member)) {
        own[name].async = member.type.getText().startsWith("Promise<");
        (own[name].overloads ??= []).push(member.parameters.map(slotOf));
      } else {
        Object.assign(own[name], slotOf(member), { readonly: Boolean(member.modifiers?.length) });
      }
    }
    Object.assign(found.members, own);
    return found;
  }

  const slotOf = (node) => ({ name: node.name.getText(), type: typeOf(node.type), optional: !!node.questionToken });
  const describe = (node) =>
    ts.isInterfaceDeclaration(node) ? { is: "object", ...membersOf(node) } : typeOf(node.type);
  return Object.fromEntries([...declarations].map(([name, node]) => [name, describe(node)]));
}

export const types = cached("typings", [SOURCE, new URL(import.meta.url)], derive);

/** The values of a union of literals, such as NodeChangeProperty. */
export const literalsOf = (name) => types[name].of.map((type) => type.value);
