// Writes app/api/answers.json: JSON Schema for what each call of the API answers, from the type that its handler
// returns. The file is committed so that a build need not run the compiler. `--check` fails if it is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ts from "typescript";

process.chdir(join(import.meta.dirname, ".."));
const OUTPUT = "app/api/answers.json";

/** TypeScript has one type of number, and generated clients are better off knowing these. */
const WHOLE_NUMBERS = /^(id|count|total|revision|batch|distance)$|(Id|Count)$/;

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
const program = ts.createProgram(["app/api/endpoints.ts"], options);
const checker = program.getTypeChecker();
const { TypeFlags: Is } = ts;

const schemas = {};
const names = new Map();

const isAbsent = (type) => type.flags & (Is.Undefined | Is.Void | Is.Never);
const membersOf = (type) => (type.isUnion() ? type.types : [type]);
const byText = (a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);

/** The project's own named types become components, under their capability: `Hit` in catalog/search is `SearchHit`. */
function nameOf(type) {
  const symbol = type.aliasSymbol ?? type.symbol;
  const isNamed = symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias);
  if (!isNamed || type.aliasTypeArguments || type.typeArguments?.length) return undefined;
  // Client generators stumble over a component that is a choice of objects.
  if (type.isUnion() && !type.types.every((member) => member.isStringLiteral())) return undefined;
  const [layer, folder] = relative(".", symbol.declarations[0].getSourceFile().fileName).split(sep);
  if (layer !== "catalog" && layer !== "app") return undefined;
  const prefix = ["util", "model", "store", "presenters", "api"].includes(folder)
    ? ""
    : folder.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());
  const name = symbol.name.startsWith(prefix) ? symbol.name : prefix + symbol.name;
  return name in schemas ? undefined : name;
}

function schemaOf(type, key) {
  const name = names.get(type) ?? nameOf(type);
  if (!name) return structureOf(type, key);
  if (!names.has(type)) {
    names.set(type, name);
    // Taken before it is filled, since a type may hold itself.
    schemas[name] = {};
    schemas[name] = structureOf(type, key);
  }
  return { $ref: `#/components/schemas/${name}` };
}

function structureOf(type, key) {
  if (type.flags & (Is.Any | Is.Unknown)) return {};
  if (type.isUnion()) return unionOf(type.types, key);
  if (type.flags & Is.Null) return { type: "null" };
  if (type.isStringLiteral()) return { type: "string", enum: [type.value] };
  if (type.flags & Is.StringLike) return { type: "string" };
  if (type.flags & Is.NumberLike) return { type: WHOLE_NUMBERS.test(key) ? "integer" : "number" };
  if (type.flags & Is.BooleanLike) return { type: "boolean" };
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    const item = type.getNumberIndexType();
    return { type: "array", items: isAbsent(item) ? {} : schemaOf(item, key) };
  }
  if (type.getProperties().some(({ name }) => name.startsWith("__@")) || type.getCallSignatures().length > 0)
    throw new Error(`"${key}" is ${checker.typeToString(type)}, which cannot be sent as JSON.`);
  return objectOf(type);
}

function unionOf(members, key) {
  const present = members.filter((member) => !isAbsent(member));
  const words = present.filter((member) => member.isStringLiteral());
  const others = present.filter((member) => !words.includes(member)).map((member) => schemaOf(member, key));
  if (words.length > 0) others.push({ type: "string", enum: words.map(({ value }) => value).sort() });
  // The compiler orders a union by when it first met each member, which any edit can change.
  const choices = [...new Map(others.map((choice) => [JSON.stringify(choice), choice])).values()].sort(
    byText,
  );
  return choices.length === 1 ? choices[0] : { anyOf: choices };
}

function objectOf(type) {
  const properties = {};
  const required = [];
  for (const field of type.getProperties().toSorted((a, b) => byText(a.name, b.name))) {
    const value = checker.getTypeOfSymbol(field);
    if (membersOf(value).every(isAbsent)) continue;
    const comment = ts.displayPartsToString(field.getDocumentationComment(checker)).replace(/\s+/g, " ");
    properties[field.name] = { ...schemaOf(value, field.name), description: comment || undefined };
    if (!(field.flags & ts.SymbolFlags.Optional) && !membersOf(value).some(isAbsent))
      required.push(field.name);
  }
  const rest = type.getStringIndexType();
  return {
    type: "object",
    ...(Object.keys(properties).length > 0 && { properties }),
    ...(required.length > 0 && { required }),
    ...(rest && !isAbsent(rest) && { additionalProperties: schemaOf(rest, "") }),
  };
}

function* definitionsIn(node) {
  if (ts.isCallExpression(node) && node.expression.getText() === "endpoint") yield node.arguments;
  else for (const child of node.getChildren()) yield* definitionsIn(child);
}

function answerOf([method, path, definition]) {
  const handle = checker.getTypeOfSymbol(checker.getTypeAtLocation(definition).getProperty("handle"));
  const answer = checker.getAwaitedType(handle.getCallSignatures()[0].getReturnType());
  const call = `${method.text.toUpperCase()} ${path.text}`;
  if (answer.flags & (Is.Any | Is.Unknown)) throw new Error(`The answer of ${call} has no type.`);
  return [call, answer];
}

const calls = program
  .getSourceFiles()
  .filter(({ fileName }) => fileName.includes("app/api/") && fileName.endsWith(".ts"))
  .flatMap((file) => [...definitionsIn(file)].map(answerOf))
  .sort(([a], [b]) => byText(a, b))
  .map(([call, answer]) => [
    call,
    membersOf(answer).every(isAbsent) ? { type: "object" } : schemaOf(answer, ""),
  ]);

// A line for each, so that a change shows which calls it reaches.
const lines = (entries) =>
  entries.map((entry) => `    ${entry.map((it) => JSON.stringify(it)).join(": ")}`).join(",\n");
const text = `{\n  "calls": {\n${lines(calls)}\n  },\n  "schemas": {\n${lines(Object.entries(schemas).sort(byText))}\n  }\n}\n`;

if (!process.argv.includes("--check")) writeFileSync(OUTPUT, text);
else if (readFileSync(OUTPUT, "utf8") !== text) {
  console.error(
    `What the API answers has changed. If that is meant, run "npm run api:generate" and commit ${OUTPUT}.`,
  );
  process.exitCode = 1;
}
