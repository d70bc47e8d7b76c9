import type { Token } from "../tokenise/tokenise.ts";
import type { TablePath } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseLabel } from "./standard-expressions.ts";
import { parseStandardPath } from "./standard-queries.ts";

const isNumber = ({ kind }: Token): boolean => kind === "integer" || kind === "float";
const isNamePiece = (token: Token): boolean => isName(token) || isNumber(token) || token.kind === "keyword";

export const parseName = (cursor: Cursor): string => cursor.name();
export const parseNameList = (cursor: Cursor): string[] => cursor.bracketedList(parseName);

/** A table's name, which unquoted may hold dashes, digits, keywords, a colon, a decorator and a final `*`. */
export function parseTablePath(cursor: Cursor): TablePath {
  if (cursor.dialect.isStandard) return parseStandardPath(cursor);
  if (!startsTablePath(cursor)) cursor.fail("a table's name");
  let text = readPiece(cursor);
  let isDotted = false;
  for (;;) {
    const { key } = cursor.token;
    if (key === ".") {
      isDotted = true;
      text += cursor.next().text;
      if (!isNamePiece(cursor.token) && !cursor.at("*")) cursor.fail("a name");
      text += readPiece(cursor);
    } else if (!cursor.touches()) break;
    else if (
      key === "*" ||
      isNumber(cursor.token) ||
      (cursor.token.kind === "word" && isNumber(cursor.peek(-1)))
    ) {
      text += readPiece(cursor);
    } else if (
      (key === "-" || key === ":" || key === "$") &&
      cursor.touches(1) &&
      isNamePiece(cursor.peek())
    ) {
      text += cursor.next().text + readPiece(cursor);
    } else break;
  }
  return { parts: text.split("."), isDotted };
}

export function startsTablePath(cursor: Cursor, ahead = 0): boolean {
  const first = cursor.peek(ahead);
  if (isName(first)) return true;
  // A project's name may begin with a keyword: `all-data.shop.orders`.
  return (
    first.kind === "keyword" &&
    cursor.peek(ahead + 1).key === "-" &&
    cursor.touches(ahead + 1) &&
    cursor.touches(ahead + 2)
  );
}

function readPiece(cursor: Cursor): string {
  if (isNumber(cursor.token)) cursor.numbersInNames.add(cursor.token);
  return cursor.next().text;
}

export function parseAlias(cursor: Cursor): string | undefined {
  if (cursor.accept("AS")) return cursor.dialect.isStandard ? parseLabel(cursor) : cursor.name();
  return isName(cursor.token) && !startsClause(cursor) ? cursor.next().text : undefined;
}

/** These words are not reserved, so only what follows tells a clause from an alias. */
export function startsClause(cursor: Cursor): boolean {
  const { key } = cursor.token;
  if (key === "QUALIFY" || cursor.dialect.clauseWords.has(key))
    return ![",", ")", ";", "FROM"].includes(cursor.peek().key) && cursor.peek().kind !== "end";
  switch (key) {
    case "PIVOT":
    case "MATCH_RECOGNIZE":
      return cursor.peek().key === "(";
    case "UNPIVOT":
      return ["(", "INCLUDE", "EXCLUDE"].includes(cursor.peek().key);
    default:
      return false;
  }
}
