// What the index will store of some assets. Working it out is most of indexing, and needs no write lock.
import { hash } from "node:crypto";
import type { Catalog } from "#catalog/store";
import { cardOf } from "../cards.ts";
import { contextOf, documentOf, profilesWithDatasets, type SearchDocument } from "../documents.ts";
import { termsOf } from "../terms.ts";
import { type SearchIndex, sqlFor } from "./tables.ts";

const digest = (value: unknown) => hash("sha1", JSON.stringify(value), "base64url").slice(0, 16);

export function tokensOf(document: SearchDocument): string {
  let tokens = "";
  for (const [term, code] of termsOf(document)) tokens += `${term}:${code} `;
  return tokens;
}

function contentOf(document: SearchDocument, storedHash: string | undefined) {
  const { columns, columnDescriptions, ...ownTexts } = document.texts;
  const columnsHash = digest([...columns, ...columnDescriptions]);
  const textHash = digest([document.asset.name, ownTexts, columnsHash]);
  return {
    ...{ document, columnsHash, textHash },
    card: JSON.stringify(cardOf(document)),
    /** Left out where the index has them already. */
    tokens: textHash === storedHash ? undefined : tokensOf(document),
  };
}

export function entriesOf(catalog: Catalog, index: SearchIndex, ids: number[]) {
  const storedHash = sqlFor(
    catalog,
    index.id,
  )<string>("select text_hash from $documents where id = ?").pluck();
  return profilesWithDatasets(catalog, ids).map(({ asset, dataset }) => {
    const document = documentOf(catalog, asset, dataset);
    const content = document && contentOf(document, storedHash.get(asset.id));
    return { asset, content, contextHash: digest(contextOf(dataset)) };
  });
}

export type Entry = ReturnType<typeof entriesOf>[number];
