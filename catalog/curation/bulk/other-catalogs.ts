// The CSV files of DataHub and OpenMetadata. They only add: an empty cell changes nothing.
import { unescape as decode } from "node:querystring";
import { NAMES_NO_TABLE } from "#catalog/model/import-report.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Format, type Layout, type SheetRow, spellingOf } from "./read-sheet.ts";

type Cells = SheetRow["cells"];

/** `read` gets the cells under `known` by the spellings of their headings, and an empty text for an absent one. */
export function layoutBy(
  header: string[],
  known: string,
  read: (cell: (heading: string) => string) => Cells[],
): Layout {
  const spellings = header.map(spellingOf);
  const isKnown = (heading: string) => known.split(/\s+/).includes(spellingOf(heading));
  const filled = (cells: Cells) => Object.fromEntries(Object.entries(cells).filter(([, cell]) => cell));
  return {
    ignoredColumns: header.filter((heading) => !isKnown(heading)),
    read: (cells) =>
      read((heading) => cells[spellings.indexOf(heading)] ?? "").map((row) => ({
        cells: filled(row),
        isAddition: true,
      })),
  };
}

const UUID = /^[\da-f]{8}-?([\da-f]{4}-?){3}[\da-f]{12}$/i;

/** `[urn:li:tag:a|urn:li:tag:b]` gives `a` and `b`. */
function namesInUrns(cell: string): string[] {
  const urns = cell.replace(/^\[|\]$/g, "").split("|");
  const names = urns.map((urn) => decode(urn.trim().replace(/^urn:li:\w+:/, "")));
  const id = names.find((name) => UUID.test(name));
  if (id) throw new HeliosError("invalid", `${id} is an id of DataHub's. Put the name in its place.`);
  return names.filter(Boolean);
}

function datasetInUrn(urn: string): Cells {
  const [, platform, name] = /^urn:li:dataset:\(urn:li:dataPlatform:([^,]+),(.+),\w+\)$/.exec(urn) ?? [];
  if (!platform || !name) throw new HeliosError("not-found", `"${urn.slice(0, 200)}" names no table.`);
  // A platform's instance may stand in front. A dbt model is named as its table is.
  const parts = decode(name).split(".");
  const table = platform === "kafka" ? parts : parts.slice(platform === "mysql" ? -2 : -3);
  return { name: table.join(".").replace(/_yyyymmdd$/, "_*"), namespace: platform === "dbt" ? "" : platform };
}

/** The format of its `csv-enricher` source. */
export const dataHub: Format = {
  fits: (spellings) => spellings.includes("resource") && spellings.includes("subresource"),
  layoutOf: (header) =>
    layoutBy(header, "resource subresource description glossaryterms tags owners domain", (cell) => {
      // As in `[version=2.0].[type=struct].address.[type=string].city`.
      const column = cell("subresource").replace(/\[\w+=[^\]]*\]\./g, "");
      const terms = namesInUrns(cell("glossaryterms")).map((path) => path.split(/\.(?=\p{L})/u).at(-1));
      const row = {
        ...datasetInUrn(cell("resource")),
        column,
        description: cell("description"),
        tags: namesInUrns(cell("tags")).join(),
        terms: terms.join("\n"),
      };
      // DataHub reads these for a whole table only.
      const [owners, domain] = ["owners", "domain"].map((it) => (column ? "" : namesInUrns(cell(it)).join()));
      return [{ ...row, owners, domain }];
    }),
};

/** A part of a fully qualified name is quoted if it holds a dot. */
const partsOf = (name: string) =>
  (name.match(/"[^"]*"|[^.]+/g) ?? []).map((part) => part.replaceAll('"', ""));

const itemsOf = (cell: string) => cell.split(";").flatMap((item) => item.trim() || []);

/** Both `user:ana;team:finance` and the older `team;finance`. */
export const ownersIn = (cell: string): string[] =>
  itemsOf(cell).flatMap((item) => item.replace(/^(user|team)(:|$)/, "") || []);

/** Its editor stores HTML, where its docs say Markdown. */
export function markdownIn(cell: string): string {
  if (!/^<(p|h\d|[uo]l)[ >]/.test(cell)) return cell;
  const text = cell
    .replace(/<a [^>]*?href="([^"]*)"[^>]*>([^<]*)<\/a>/g, "[$2]($1)")
    .replace(/<li[^>]*>(<p>)?/g, "- ")
    .replace(/(<\/p>)?<\/li>|<br\s*\/?>/g, "\n")
    .replace(/<\/(p|h\d|[uo]l|tr)>/g, "\n\n")
    .replace(/<\/?strong>/g, "**")
    .replace(/<\/?code>/g, "`")
    .replace(/<\/?[a-z][^<>]*>/g, "");
  return text.trim();
}

function wordsIn(cell: (heading: string) => string): Cells {
  const terms = itemsOf(cell("glossaryterms")).map((name) => partsOf(name).at(-1));
  return {
    description: markdownIn(cell("description")),
    tags: [...itemsOf(cell("tags")), ...itemsOf(cell("tiers"))].join(),
    terms: terms.join("\n"),
    owners: ownersIn(cell("owner") || cell("owners")).join(),
    certified: cell("certification") && "yes",
    domain: itemsOf(cell("domain") || cell("domains"))
      .map((name) => partsOf(name).at(-1))
      .join(),
  };
}

const OPENMETADATA_HEADINGS = `name fullyqualifiedname entitytype description owner owners tags glossaryterms tiers
  certification domain domains columnname columnfullyqualifiedname columndescription columntags columnglossaryterms`;

/** Its exports of a service, a database, a schema or a table. `about` names the table where the file does not. */
export const openMetadata = (about: string | undefined): Format => ({
  fits: (spellings) =>
    spellings.includes("columnglossaryterms") ||
    ["name", "displayname", "glossaryterms", "tiers"].every((heading) => spellings.includes(heading)),
  layoutOf(header) {
    if (!about && !header.map(spellingOf).includes("name")) throw new HeliosError("invalid", NAMES_NO_TABLE);
    // A column's row may leave its table to the rows before it.
    let table = about;
    return layoutBy(header, OPENMETADATA_HEADINGS, (cell) => {
      const [, database, schema, own, ...path] = partsOf(cell("fullyqualifiedname"));
      // A system without databases gets one named "default".
      const qualified = [database === "default" ? "" : database, schema, own].filter(Boolean).join(".");
      const type = cell("entitytype");
      if (type === "database") return [];
      if (type === "column")
        return [{ ...wordsIn(cell), name: qualified || table, column: path.join(".") || cell("name") }];

      const rows: Cells[] = [];
      if (cell("name")) {
        const isWithin = about && !`.${about}`.endsWith(`.${cell("name")}`);
        table = qualified || (isWithin ? `${about}.${cell("name")}` : (about ?? cell("name")));
        rows.push({ ...wordsIn(cell), name: table });
      }
      const column = partsOf(cell("columnname") || cell("columnfullyqualifiedname")).join(".");
      if (column) rows.push({ ...wordsIn((heading) => cell(`column${heading}`)), name: table, column });
      return rows;
    });
  },
});
