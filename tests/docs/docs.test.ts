import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema } from "#cli/config.ts";
import { commandsPage, rulesPage, settingsPage } from "./reference.ts";

const root = resolve(import.meta.dirname, "../..");
const docs = join(root, "docs");
const pages = readdirSync(docs, { recursive: true })
  .filter((file) => file.endsWith(".md"))
  .map((file) => join(docs, file));

const tokensOf = (file) => new MarkdownIt().parse(readFileSync(file, "utf8"), {});

function linksOf(file) {
  return tokensOf(file)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((address) => !address.startsWith("https://"))
    .map((address) => {
      const [path, anchor] = address.split("#");
      return { from: file, target: path ? resolve(dirname(file), path) : file, anchor };
    });
}

/** As GitHub makes them from the headings. */
function anchorsOf(file) {
  return tokensOf(file)
    .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

test.each([
  ["settings", settingsPage],
  ["commands", commandsPage],
  ["rules", rulesPage],
])("the reference of %s is what `npm run docs:generate` writes", async (name, write) => {
  await expect(write()).toMatchFileSnapshot(join(docs, "reference", `${name}.md`));
});

test("every link leads to a file and a heading that exist", () => {
  const links = [...pages, join(root, "README.md"), join(root, "CHANGELOG.md")].flatMap(linksOf);
  const isBroken = ({ target, anchor }) =>
    !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(isBroken)).toEqual([]);
});

test("the index lists every page", () => {
  const index = join(docs, "README.md");
  const listed = [index, ...linksOf(index).map(({ target }) => target)];
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});

test("every example of helios.yaml is valid", () => {
  const examples = pages
    .flatMap(tokensOf)
    .filter(({ info, content }) => info === "yaml" && !/^(transport|scrape_configs):/m.test(content))
    .map(({ content }) => parse(content.replace(/\$\{\w+\}/g, "https://secret.example.com")));
  const faultsOf = (example) => configSchema(".").safeParse({ sources: [], ...example }).error?.issues ?? [];
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.flatMap(faultsOf)).toEqual([]);
});
