import { wordSet } from "../tokenise/keywords.ts";
import type { TypedName, TypeSyntax } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseStandardType } from "./standard-expressions.ts";

const RESERVED_TYPES = wordSet("ARRAY STRUCT RANGE INTERVAL");
const ENDS_OF_A_FIELD = wordSet(", > )");

export function parseType(cursor: Cursor): TypeSyntax {
  if (cursor.dialect.isStandard) return parseStandardType(cursor);
  cursor.descend();
  const name = cursor.acceptAny(RESERVED_TYPES) ?? cursor.name().toUpperCase();
  const type = parseTypeArguments(cursor, name);
  if (cursor.accept("COLLATE")) cursor.next();
  cursor.depth--;
  return type;
}

function parseTypeArguments(cursor: Cursor, name: string): TypeSyntax {
  if (cursor.accept("<>")) return { name, fields: [] };
  if (cursor.accept("<")) {
    const fields = cursor.listUntil(">", parseField);
    if (name === "ARRAY") return { name, element: fields[0]?.type };
    return name === "RANGE" ? { name } : { name, fields };
  }
  // A length or precision is a literal, and none may reach a result.
  if (cursor.at("(")) cursor.skipBrackets();
  return { name };
}

function parseField(cursor: Cursor): TypedName {
  const following = cursor.peek();
  const isNamed =
    isName(cursor.token) &&
    (isName(following) || RESERVED_TYPES.has(following.key)) &&
    following.key !== "OPTIONS";
  const field = { name: isNamed ? cursor.name() : "", type: parseType(cursor) };
  skipAttributes(cursor, ">");
  return field;
}

/** The list after a table's, view's or routine's name. Constraints are dropped. */
export function parseDefinitions(cursor: Cursor): TypedName[] {
  return cursor.bracketedList(parseDefinition).filter((definition) => definition !== undefined);
}

function parseDefinition(cursor: Cursor): TypedName | undefined {
  const isConstraint =
    cursor.at("PRIMARY", "KEY") ||
    cursor.at("FOREIGN", "KEY") ||
    (cursor.dialect.isStandard &&
      (cursor.at("CONSTRAINT") || cursor.at("UNIQUE", "(") || cursor.at("CHECK", "("))) ||
    (cursor.at("CONSTRAINT") && cursor.peek(3).key === "KEY");
  const definition = isConstraint ? undefined : parseTypedName(cursor);
  skipAttributes(cursor, ")");
  return definition;
}

function parseTypedName(cursor: Cursor): TypedName {
  const hasMode =
    cursor.at("IN") || ((cursor.at("OUT") || cursor.at("INOUT")) && !ENDS_OF_A_FIELD.has(cursor.peek(2).key));
  if (hasMode) cursor.next();
  const name = cursor.name();
  const isUntyped = cursor.at("ANY") || cursor.at("OPTIONS") || ENDS_OF_A_FIELD.has(cursor.token.key);
  return isUntyped ? { name } : { name, type: parseType(cursor) };
}

/** NOT NULL, DEFAULT, OPTIONS, REFERENCES and the like. */
function skipAttributes(cursor: Cursor, close: string): void {
  while (!cursor.at(",") && !cursor.at(close)) {
    if (cursor.atStatementEnd() || cursor.token.kind === "unclosed") cursor.fail(`"${close}"`);
    if (cursor.at("(")) cursor.skipBrackets();
    else if (cursor.at("[")) cursor.skipBrackets("[", "]");
    else if (cursor.at("STRUCT", "<") || cursor.at("ARRAY", "<")) parseType(cursor);
    else cursor.next();
  }
}
