// Reading a common term from FTS5 takes tens of milliseconds, so what has been read is mended and not read again.
import { LRUCache } from "lru-cache";
import type { Catalog } from "#catalog/store";
import { type Grade, gradeOf } from "../terms.ts";
import { idsFrom, idsQuery, sqlFor } from "./tables.ts";

/** The assets that hold a term, by how well they hold it. */
export interface Level {
  code: string;
  grade: Grade;
  ids: Int32Array;
}

interface Entry {
  levels: Level[];
  /** The position in the log of rewrites that `levels` reflect. */
  asOf: number;
  /** The rewrites since then that hold the term: id, position and code of each. Objects would burden the collector. */
  added: number[];
  /** How many of those may wait. In step with the term's size, so that mending costs each rewrite the same. */
  mostAdded: number;
}

const MOST_BYTES = 96_000_000;
const BYTES_PER_ADDED = 40;

const bytesOf = ({ levels, mostAdded }: Entry) =>
  levels.reduce((sum, { ids }) => sum + ids.buffer.byteLength + 250, 250 + mostAdded * BYTES_PER_ADDED);

export class PostingsCache {
  /** The commonest postings have been read, or are being. */
  isWarm = false;

  private readonly statements;
  private readonly entries = new LRUCache<string, Entry>({ maxSize: MOST_BYTES, sizeCalculation: bytesOf });
  private position = 0;
  /** By asset id, the position of its last rewrite. */
  private rewrittenAt = new Int32Array(0);

  constructor(catalog: Catalog, indexId: string) {
    const sql = sqlFor(catalog, indexId);
    this.statements = {
      tokens: sql<string>("select term from $tokens where term >= ? and term <= ?").pluck(),
      holding: idsQuery(sql, "select rowid id from $terms where $terms match ?"),
      logged: sql<[number | null, number | null]>(
        "select (select min(position) from $rewrites), (select max(position) from $rewrites)",
      ).raw(),
      rewrites: sql<[number, number, string]>(
        "select position, id, tokens from $rewrites where position > ?",
      ).raw(),
    };
  }

  /** Leaves a third of the cache for what people do search for. */
  get hasRoom(): boolean {
    return this.entries.calculatedSize < (MOST_BYTES * 2) / 3;
  }

  /** Notes which cached terms the texts that were written since the last call hold. */
  catchUp(idCount: number): void {
    const [first, last] = this.statements.logged.get() ?? [];
    const from = this.position;
    this.position = last ?? 0;
    if (this.entries.size === 0 || (first ?? 0) > from + 1) {
      this.entries.clear();
      this.isWarm = false;
      return;
    }
    if (idCount > this.rewrittenAt.length) {
      const before = this.rewrittenAt;
      this.rewrittenAt = new Int32Array(idCount);
      this.rewrittenAt.set(before);
    }
    const crowded = new Set<string>();
    for (const [position, id, tokens] of this.statements.rewrites.iterate(from)) {
      this.rewrittenAt[id] = position;
      for (const token of tokens.split(" ")) {
        const term = token.slice(0, -3);
        const entry = this.entries.peek(term);
        if (entry && entry.added.push(id, position, packCode(token)) > 3 * entry.mostAdded) crowded.add(term);
      }
    }
    for (const term of crowded) this.levelsOf(term);
  }

  /** The same array for as long as no text changes. */
  levelsOf(term: string): Level[] {
    const known = this.entries.get(term);
    if (known?.asOf === this.position) return known.levels;
    const levels = known ? this.mend(known) : this.read(term);
    const mostAdded = levels.reduce((sum, { ids }) => sum + (ids.length >> 7), 16);
    this.entries.set(term, { levels, asOf: this.position, added: [], mostAdded });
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

  private mend({ levels, asOf, added }: Entry): Level[] {
    const joining = new Map(levels.map(({ code }) => [code, [] as number[]]));
    for (let at = 0; at < added.length; at += 3) {
      const id = added[at] as number;
      if (this.rewrittenAt[id] !== added[at + 1]) continue;
      const code = unpackCode(added[at + 2] as number);
      if (!joining.get(code)?.push(id)) joining.set(code, [id]);
    }
    return [...joining].flatMap(([code, joined], at) => {
      const ids = appended(
        unchangedSince(asOf, levels[at]?.ids ?? new Int32Array(0), this.rewrittenAt),
        joined,
      );
      return ids.length > 0 ? levelOf(code, ids) : [];
    });
  }
}

const levelOf = (code: string, ids: Int32Array): Level => ({ code, grade: gradeOf(code), ids });

/** A token's last two characters, as one number. */
const packCode = (token: string) =>
  (token.charCodeAt(token.length - 2) << 8) | token.charCodeAt(token.length - 1);
const unpackCode = (packed: number) => String.fromCharCode(packed >> 8, packed & 0xff);

/** Moves them to the front of `ids`. */
function unchangedSince(position: number, ids: Int32Array, rewrittenAt: Int32Array): Int32Array {
  let count = 0;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    if ((rewrittenAt[id] as number) <= position) ids[count++] = id;
  }
  return ids.subarray(0, count);
}

/** In place where there is room, as there mostly is: a rewritten asset leaves a level and joins it again. */
function appended(ids: Int32Array, more: number[]): Int32Array {
  const length = ids.length + more.length;
  let room = new Int32Array(ids.buffer);
  if (room.length < length) {
    room = new Int32Array(length + (length >> 4));
    room.set(ids);
  }
  room.set(more, ids.length);
  return room.subarray(0, length);
}
