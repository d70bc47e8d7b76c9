// Reading a common term from FTS5 takes tens of milliseconds, so postings are cached, and updated when next used.
import { LRUCache } from "lru-cache";
import type { Catalog } from "#catalog/store";
import { type Grade, gradeOf } from "../terms.ts";
import { idsFrom, idsQuery, sqlFor } from "./tables.ts";

/** The assets that hold a term, by how well they hold it. */
export interface Level {
  code: string;
  grade: Grade;
  /** In order. */
  ids: Int32Array;
}

interface Entry {
  levels: Level[];
  /** The position in the log of rewrites that `levels` reflect. */
  asOf: number;
}

const MAX_BYTES = 64_000_000;

/** Looking through one rewrite costs about as much as reading this many postings anew. */
const POSTINGS_PER_REWRITE = 20;

/** After so many rewrites, catching up would slow the first search for each term. */
const REWRITES_UNTIL_COLD = 2_000;

const countOf = (levels: Level[]) => levels.reduce((sum, { ids }) => sum + ids.length, 0);
const bytesOf = ({ levels }: Entry) => 4 * countOf(levels) + 250 * (levels.length + 1);
const levelOf = (code: string, ids: Int32Array): Level => ({ code, grade: gradeOf(code), ids });

export class PostingsCache {
  private readonly statements;
  private readonly entries = new LRUCache<string, Entry>({ maxSize: MAX_BYTES, sizeCalculation: bytesOf });
  /** The log holds the rewrites after `start`, up to `end`. */
  private log = { start: 0, end: 0 };
  private idCount = 0;
  private warmedAt = Number.NEGATIVE_INFINITY;

  constructor(catalog: Catalog, indexId: string) {
    const sql = sqlFor(catalog, indexId);
    this.statements = {
      tokens: sql<string>("select term from $tokens where term >= ? and term <= ?").pluck(),
      holding: idsQuery(sql, "select rowid id from $terms where $terms match ? order by rowid"),
      log: sql<{ start: number; end: number }>(`
        select ifnull((select min(position) - 1 from $rewrites), 0) as start,
          ifnull((select max(position) from $rewrites), 0) as end`),
      codesSince: sql<[id: number, code: string | null]>(`
        select id, substr(tokens, nullif(instr(' ' || tokens, ' ' || @term || ':'), 0) + length(@term) + 1, 2)
        from $rewrites where position > @asOf order by position desc`).raw(),
    };
  }

  /** Leaves a third of the cache for what people do search for. */
  get hasRoom(): boolean {
    return this.entries.calculatedSize < (MAX_BYTES * 2) / 3;
  }

  /** Empties a cache that is cold, and says whether it was. The caller then reads the commonest terms. */
  beginWarmUp(): boolean {
    if (this.log.end - this.warmedAt < REWRITES_UNTIL_COLD) return false;
    this.warmedAt = this.log.end;
    this.entries.clear();
    return true;
  }

  catchUp(idCount: number): void {
    this.idCount = idCount;
    this.log = this.statements.log.get() ?? this.log;
  }

  /** The same array for as long as no text changes. */
  levelsOf(term: string): Level[] {
    const known = this.entries.get(term);
    const { start, end } = this.log;
    if (known?.asOf === end) return known.levels;
    const isWorthUpdating =
      known && known.asOf >= start && (end - known.asOf) * POSTINGS_PER_REWRITE < countOf(known.levels);
    const levels = isWorthUpdating ? this.updated(term, known) : this.read(term);
    this.entries.set(term, { levels, asOf: end });
    return levels;
  }

  startingWith(prefix: string): Int32Array {
    return idsFrom(this.statements.holding.get(`"${prefix}"*`));
  }

  private read(term: string): Level[] {
    return this.statements.tokens
      .all(`${term}:0`, `${term}:z`)
      .map((token) => levelOf(token.slice(-2), idsFrom(this.statements.holding.get(`"${token}"`))));
  }

  /** Each rewritten asset leaves its level, and joins the one that its last rewrite names, if any. */
  private updated(term: string, { levels, asOf }: Entry): Level[] {
    const isRewritten = new Uint8Array(this.idCount);
    const joining = new Map(levels.map(({ code }) => [code, [] as number[]]));
    for (const [id, code] of this.statements.codesSince.all({ term, asOf })) {
      if (code && !isRewritten[id] && !joining.get(code)?.push(id)) joining.set(code, [id]);
      isRewritten[id] = 1;
    }
    return [...joining].flatMap(([code, joined], at) => {
      const before = levels[at]?.ids ?? new Int32Array(0);
      const ids = new Int32Array(joined.length + before.length);
      joined.sort((a, b) => b - a);
      let count = 0;
      for (let next = 0; next < before.length; next++) {
        const id = before[next] as number;
        while (joined.length > 0 && (joined[joined.length - 1] as number) < id)
          ids[count++] = joined.pop() as number;
        if (!isRewritten[id]) ids[count++] = id;
      }
      for (const id of joined.reverse()) ids[count++] = id;
      return count > 0 ? levelOf(code, ids.subarray(0, count)) : [];
    });
  }
}
