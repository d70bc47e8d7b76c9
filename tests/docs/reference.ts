// The reference pages that the code already knows. `npm run docs:generate` writes them.
import { z } from "zod";
import { RULES } from "#catalog/model/convention-rules.ts";
import { configSchema } from "#cli/config.ts";
import { loadProgram } from "#cli/program.ts";

const NOTICE = "<!-- Written by `npm run docs:generate`. -->";

/** That of a port, or of any whole number. */
const OBVIOUS_MAXIMUM = 65_535;

const page = (title, ...blocks) =>
  `${[`# ${title}`, NOTICE, ...blocks.flat()].filter(Boolean).join("\n\n")}\n`;
const code = (text) => `\`${text}\``;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** The keys under a JSON Schema: those of an object, of a list's entries, or of each variant. */
function keysOf(schema) {
  if (schema.items) return keysOf(schema.items);
  if (schema.oneOf) return schema.oneOf.flatMap(keysOf);
  return Object.entries(schema.properties ?? {}).map(([name, child]) => ({
    name,
    schema: child,
    isRequired: schema.required?.includes(name) ?? false,
  }));
}

/** The portal's forms show descriptions as plain text, so a `*` outside backticks is no Markdown. */
const escaped = (text) => text.replace(/`[^`]*`|\*/g, (found) => (found === "*" ? "\\*" : found));

function settingLine(path, { schema, isRequired }) {
  const usual = [schema.default ?? []].flat().filter((it) => it !== "" && typeof it !== "object");
  const most = schema.maximum < OBVIOUS_MAXIMUM ? [`at most ${schema.maximum}`] : [];
  const note = isRequired ? "required" : [...usual.map(code), ...most].join(", ");
  const meaning = [escaped(schema.description), schema.enum && `One of ${schema.enum.map(code).join(", ")}.`];
  return `- ${code(path)}${note && ` (${note})`}: ${meaning.filter(Boolean).join(" ")}`;
}

/** A key is described by itself or, if it is plain, named in its parent's description. */
function settingLines(keys, parent, prefix = "") {
  return keys.flatMap((key) => {
    const path = prefix + key.name;
    const below = settingLines(keysOf(key.schema), key.schema, `${path}.`);
    if (key.schema.description) return [settingLine(path, key), ...below];
    if (below.length > 0 || new RegExp(`\`${key.name}[\`:]`).test(parent.description)) return below;
    throw new Error(`The setting ${path} needs a description.`);
  });
}

function sourceSections(variants) {
  const types = variants.map((variant) => ({
    type: variant.properties.type.const,
    keys: keysOf(variant).filter(({ name }) => name !== "type"),
  }));
  const has = (key) => (other) =>
    other.keys.some((it) => settingLine(it.name, it) === settingLine(key.name, key));
  const common = types[0].keys.filter((key) => types.every(has(key)));
  const sections = types.flatMap(({ type, keys }) => {
    const byFirstType = new Map();
    for (const key of keys.filter((key) => !has(key)({ keys: common }))) {
      const first = types.find(has(key)).type;
      byFirstType.set(first, [...(byFirstType.get(first) ?? []), key]);
    }
    const repeated = [...byFirstType]
      .filter(([first]) => first !== type)
      .map(([first, keys]) => `- ${keys.map(({ name }) => code(name)).join(", ")}: As for ${code(first)}.`);
    return [`### ${type}`, [...settingLines(byFirstType.get(type) ?? [], {}), ...repeated].join("\n")];
  });
  const intro = "Each source has a `type`, which is one of the headings below, and these keys:";
  return ["## sources", intro, settingLines(common, {}).join("\n"), ...sections];
}

export function settingsPage() {
  const { sources, ...others } = z.toJSONSchema(configSchema("."), {
    io: "input",
    unrepresentable: "any",
  }).properties;
  return page(
    "Settings",
    "These are the keys of [`helios.yaml`](configuration.md). Defaults are in brackets.",
    sourceSections(sources.items.oneOf),
    ...Object.entries(others).map(([name, schema]) => [
      `## ${name}`,
      schema.description,
      settingLines(keysOf(schema), schema).join("\n"),
    ]),
  );
}

const program = await loadProgram();
const help = program.createHelp();

function parameterLines(command) {
  const described = command.registeredArguments.filter(({ description }) => description);
  return [
    ...described.map((it) => `- ${code(it.name())}: ${help.argumentDescription(it)}`),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((it) => `- ${code(it.flags)}: ${help.optionDescription(it)}`),
  ].join("\n");
}

function commandSections(parent, prefix = "") {
  const commands = help.visibleCommands(parent).filter((command) => parent.commands.includes(command));
  return commands.flatMap((command) =>
    command.commands.length > 0
      ? commandSections(command, `${prefix}${command.name()} `)
      : [
          `## ${code(prefix + help.subcommandTerm(command).replace(" [options]", ""))}`,
          sentence(command.description()),
          parameterLines(command),
        ],
  );
}

export function commandsPage() {
  return page(
    "Commands",
    "Every command but `restore` works beside a running portal. All but `mcp` act as administrator. Progress and problems go to standard error.",
    "The exit status is 0 when done, 1 when failed, 2 for bad usage or configuration, and 3 when done in part.",
    "Every command takes:",
    parameterLines(program),
    commandSections(program),
  );
}

export function rulesPage() {
  return page(
    "Convention rules",
    "These fire once you [choose a preset](../guides/conventions.md). A work model is one named `work_*`.",
    Object.entries(RULES)
      .map(([name, [severity, title]]) => `- ${code(name)} (${severity}): ${title}.`)
      .join("\n"),
  );
}
