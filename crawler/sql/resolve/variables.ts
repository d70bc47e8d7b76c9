import { LIMITS } from "../limits.ts";
import type { Expression } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { stringValueOf } from "../tokenise/tokenise.ts";
import { fieldAt } from "./fields.ts";
import type { PartialText, Script } from "./script.ts";
import { choice, type Value } from "./values.ts";

const UNKNOWN_TEXT: PartialText = { text: "*", isWhole: false };

export function declareVariable(script: Script, name: string, value: Value, text?: PartialText): void {
  script.variables.set(keyOf(name), { ...script.stored(value), text });
}

/** In a branch or a loop, the old value may also stay. */
export function setVariable(script: Script, name: string, value: Value, text = UNKNOWN_TEXT): void {
  const earlier = script.isConditional ? script.variables.get(keyOf(name)) : undefined;
  if (!earlier) declareVariable(script, name, value, text);
  else {
    const either = join([earlier.text ?? UNKNOWN_TEXT, { text: ";", isWhole: false }, text]);
    script.variables.set(keyOf(name), {
      ...script.stored(choice("copied", [earlier.value, value]), earlier),
      text: either,
    });
  }
}

/** `SET (a, b) = …` and `INTO a, b` take a struct's fields in order. */
export function setVariables(script: Script, names: string[], struct: Value): void {
  names.forEach((name, position) => {
    setVariable(script, name, fieldAt(struct, position));
  });
}

/** As much of a string as can be known without running the script. */
export function textOf(script: Script, expression: Expression): PartialText {
  if (expression.kind === "literal" && expression.type === "STRING")
    return { text: stringValueOf(expression.text), isWhole: true };
  if (expression.kind === "path" && expression.parts.length === 1) {
    const known = script.variables.get(keyOf(expression.parts.join("")))?.text ?? UNKNOWN_TEXT;
    // A later statement of the loop may have changed it.
    return script.isInside("loop") ? { ...known, isWhole: false } : known;
  }
  const textsOf = (operands: Expression[]) => operands.map((operand) => textOf(script, operand));
  if (expression.kind === "operation" && expression.operator === "concat")
    return join(textsOf(expression.operands));
  if (expression.kind !== "call") return UNKNOWN_TEXT;
  const name = keyOf(expression.name.join("."));
  if (name === "CONCAT") return join(textsOf(expression.args));
  return name === "FORMAT" ? format(textsOf(expression.args)) : UNKNOWN_TEXT;
}

function format([template = UNKNOWN_TEXT, ...args]: PartialText[]): PartialText {
  let next = 0;
  const pieces = template.text.split(/(%[-+# ']{0,5}[\d.*]{0,20}[a-zA-Z%])/).map((piece, index) => {
    if (index % 2 === 0 || piece === "%%")
      return { text: piece === "%%" ? "%" : piece, isWhole: template.isWhole };
    const argument = args[next++];
    return (piece === "%s" && argument) || UNKNOWN_TEXT;
  });
  return join(pieces);
}

function join(pieces: PartialText[]): PartialText {
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0);
  if (length > LIMITS.statementLength) return UNKNOWN_TEXT;
  return {
    text: pieces.reduce((text, piece) => text + piece.text, ""),
    isWhole: pieces.every(({ isWhole }) => isWhole),
  };
}
