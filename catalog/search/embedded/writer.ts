import { type Catalog, markChanged } from "#catalog/store";
import type { SearchDocument } from "../documents.ts";
import { isProse } from "../terms.ts";
import { analyse, isNumber } from "../text/words.ts";
import type { SearchField } from "../weights.ts";
import { type Entry, tokensOf } from "./entries.ts";
import { type SearchIndex, sqlFor } from "./tables.ts";

interface StoredText {
  textHash: string;
  passageId: number | null;
}

const FULL_TEXT_TABLES = ["terms", "asset_phrases", "column_phrases", "fragments"] as const;
type FullTextTable = (typeof FULL_TEXT_TABLES)[number];

/** A reader that falls further behind reads its postings anew. */
const REWRITES_KEPT = 20_000;

const NO_TEXT: StoredText = { textHash: "", passageId: null };

/** The pilcrow is a token that no query holds, so a phrase cannot run from one text into the next. */
const inOrder = (texts: string[]) => texts.map((text) => analyse(text).phrase).join(" ¶ ");

function statementsFor(catalog: Catalog, id: string) {
  const sql = sqlFor(catalog, id);
  return {
    stored: sql<StoredText>("select text_hash textHash, passage_id passageId from $documents where id = ?"),
    save: sql("insert or replace into $documents values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
    saveCard: sql("insert or replace into $cards values (?, ?)"),
    dropCard: sql("delete from $cards where id = ?"),
    outdatedTables: sql<number>(`
      select assets.id from assets join $documents stored using (id)
      where dataset_id = @id and assets.id != @id and context_hash != @contextHash`).pluck(),
    group: sql<number>("select id from $groups where facets = ?").pluck(),
    addGroup: sql("insert into $groups (facets) values (?)"),
    passage: sql<number>("select id from $passages where hash = ?").pluck(),
    addPassage: sql("insert into $passages (hash, column_paths) values (?, ?)"),
    dropPassage: sql(
      "delete from $passages where id = @id and not exists (select 1 from $documents where passage_id = @id)",
    ),
    logRewrite: sql("insert into $rewrites (id, tokens) values (?, ?)"),
    trimRewrites: sql(
      `delete from $rewrites where position <= (select max(position) from $rewrites) - ${REWRITES_KEPT}`,
    ),
    countWord: sql<number | null>(
      `insert into $words (word, uses, in_prose, in_name) values (@word, @uses, @inProse, @uses > @inProse)
      on conflict do update set uses = uses + @uses, in_prose = in_prose + @inProse, in_name = in_name or @uses > @inProse
      returning iif(uses = @uses, id, null)`,
    ).pluck(),
    addWholeName: sql("insert or ignore into $words (word, uses, in_prose, in_name) values (?, 0, 0, 0)"),
  };
}

/** Brings some assets up to date in one index. It lives for one transaction, which must end with `finish`. */
export class IndexWriter {
  private readonly statements;
  /** How often each text was met in this transaction. */
  private readonly texts = { names: new Map<string, number>(), prose: new Map<string, number>() };
  private readonly leftPassages = new Set<number>();
  /** New text by row, or null to remove the row. */
  private readonly pending: Record<FullTextTable, Map<number, string | null>> = {
    terms: new Map(),
    asset_phrases: new Map(),
    column_phrases: new Map(),
    fragments: new Map(),
  };

  constructor(
    private readonly catalog: Catalog,
    private readonly index: SearchIndex,
  ) {
    this.statements = statementsFor(catalog, index.id);
  }

  add(entries: Entry[]): void {
    for (const entry of entries) {
      const { asset, content, contextHash } = entry;
      const document = content?.document;
      const stored = this.statements.stored.get(asset.id) ?? NO_TEXT;
      const { textHash, passageId } = this.storeText(entry, stored);
      if (stored.passageId && stored.passageId !== passageId) this.leftPassages.add(stored.passageId);

      if (content) this.statements.saveCard.run(asset.id, content.card);
      else this.statements.dropCard.run(asset.id);

      this.statements.save.run(
        asset.id,
        this.index.revision + 1,
        document ? this.groupOf(document) : 0,
        document?.prior ?? 0,
        document?.mainId ?? 0,
        Number(document?.isOldVersion ?? 0),
        JSON.stringify(document?.parents ?? []),
        JSON.stringify(document?.traits ?? null),
        document?.gist ?? null,
        asset.shortName.toLowerCase(),
        asset.usage?.reads ?? 0,
        asset.modifiedAt ?? 0,
        textHash,
        contextHash,
        passageId,
      );
      if (asset.kind !== "dataset") continue;
      for (const id of this.statements.outdatedTables.all({ id: asset.id, contextHash })) {
        markChanged(this.catalog, id);
      }
    }
  }

  finish(): void {
    this.storeWords();
    for (const id of this.leftPassages) {
      if (this.statements.dropPassage.run({ id }).changes > 0) this.pending.column_phrases.set(id, null);
    }

    if (this.index.ready) {
      for (const [id, tokens] of this.pending.terms) this.statements.logRewrite.run(id, tokens ?? "");
      this.statements.trimRewrites.run();
    }

    // FTS5 starts a new segment whenever another statement or a lower row id comes between two rows.
    const sql = sqlFor(this.catalog, this.index.id);
    for (const table of FULL_TEXT_TABLES) {
      const put = sql(`insert or replace into $${table} (rowid, text) values (?, ?)`);
      const remove = sql(`delete from $${table} where rowid = ?`);
      for (const [id, text] of [...this.pending[table]].sort(([a], [b]) => a - b)) {
        if (text === null) remove.run(id);
        else put.run(id, text);
      }
    }
  }

  private groupOf({ asset, facets }: SearchDocument): number {
    const json = JSON.stringify([asset.datasetId, facets]);
    return this.statements.group.get(json) ?? Number(this.statements.addGroup.run(json).lastInsertRowid);
  }

  private storeText({ asset, content }: Entry, stored: StoredText): StoredText {
    const { terms, asset_phrases } = this.pending;
    if (!content) {
      if (stored.textHash) for (const rows of [terms, asset_phrases]) rows.set(asset.id, null);
      return NO_TEXT;
    }
    const { document, textHash, columnsHash, tokens } = content;
    if (textHash === stored.textHash) return stored;

    const { columns, columnDescriptions, ...ownTexts } = document.texts;
    terms.set(asset.id, tokens ?? tokensOf(document));
    asset_phrases.set(asset.id, inOrder([asset.name, ...Object.values(ownTexts).flat()]));
    this.countTexts(ownTexts);

    let passageId = this.statements.passage.get(columnsHash);
    if (!passageId) {
      passageId = Number(this.statements.addPassage.run(columnsHash, columns.join("\n")).lastInsertRowid);
      this.pending.column_phrases.set(passageId, inOrder([...columns, ...columnDescriptions]));
      this.countTexts({ columns, columnDescriptions });
    }
    return { textHash, passageId };
  }

  private countTexts(fields: Partial<Record<SearchField, string[]>>): void {
    for (const [field, texts] of Object.entries(fields)) {
      const counts = isProse(field as SearchField) ? this.texts.prose : this.texts.names;
      for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
    }
  }

  private storeWords(): void {
    const counts = new Map<string, { word: string; uses: number; inProse: number }>();
    for (const texts of [this.texts.names, this.texts.prose]) {
      for (const [text, count] of texts) {
        const { words, asColumn } = analyse(
          texts === this.texts.names ? text.slice(text.lastIndexOf(".") + 1) : text,
        );
        if (texts === this.texts.names && words.length > 1) this.statements.addWholeName.run(asColumn);
        for (const word of words) {
          const known = counts.get(word) ?? { word, uses: 0, inProse: 0 };
          known.uses += count;
          if (texts === this.texts.prose) known.inProse += count;
          counts.set(word, known);
        }
      }
    }
    for (const counted of counts.values()) {
      const newId = !isNumber(counted.word) && this.statements.countWord.get(counted);
      if (newId) this.pending.fragments.set(newId, counted.word);
    }
  }
}
