import { findPeople, listTeams, serviceAccountsOf } from "#catalog/access";
import type { Owner } from "#catalog/model/asset.ts";
import { type Catalog, stateOf } from "#catalog/store";
import { MINUTE } from "#catalog/util/time.ts";

/** Only letters and digits, which is all that a label keeps of a name. */
export const bare = (text: string) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Finds an owner by a spelling of their name. A spelling that fits two owners matches neither. */
class Spellings {
  private readonly names = new Map<string, string | null>();

  add(name: string, spellings: string[]): void {
    for (const key of spellings.map(bare).filter(Boolean))
      this.names.set(key, this.names.has(key) && this.names.get(key) !== name ? null : name);
  }

  find(spelling: string): string | undefined {
    return this.names.get(bare(spelling)) ?? undefined;
  }
}

function spellingsOfAddress(address: string): string[] {
  const withAt = address.replace("@", "at");
  return [address.slice(0, address.indexOf("@")), address, withAt, withAt.replaceAll(".", "dot")];
}

/** The people and teams as they were a moment ago, indexed for naming the owners of many assets. */
export class Directory {
  private readonly titles = new Map<string, string>();
  private readonly people = new Spellings();
  private readonly teams = new Spellings();
  private readonly accounts = new Spellings();

  constructor(catalog: Catalog) {
    for (const { id, name } of findPeople(catalog, { limit: Number.POSITIVE_INFINITY }).items) {
      this.titles.set(id, name);
      this.people.add(id, [name, ...spellingsOfAddress(id)]);
    }
    for (const { name, title, email } of listTeams(catalog)) {
      this.titles.set(name, title);
      const spellings = [name, title, `team ${name}`, `${name} team`];
      this.teams.add(name, email ? [...spellings, ...spellingsOfAddress(email)] : spellings);
      for (const account of serviceAccountsOf(catalog, name))
        this.accounts.add(name, spellingsOfAddress(account.email));
    }
  }

  knows(name: string): boolean {
    return this.titles.has(name);
  }

  /** Any name gives an owner, since someone can own data before they first sign in. */
  owner(storedName: string): Owner {
    const name = storedName.toLowerCase();
    return { name, type: name.includes("@") ? "person" : "team", title: this.titles.get(name) ?? name };
  }

  /** Labels hold no `@` or dots, so `ana-lopez` and `ana_lopez_at_acme_com` both mean ana.lopez@acme.com. */
  match(spelling: string, likely: Owner["type"]): Owner {
    if (spelling.includes("@") || this.knows(spelling)) return this.owner(spelling);
    const person = likely === "person" ? this.people.find(spelling) : undefined;
    return this.owner(person ?? this.teams.find(spelling) ?? this.accounts.find(spelling) ?? spelling);
  }

  /** Whom a person means by a name, title or address. With `only`, nobody of the other type is guessed. */
  resolve(typed: string, only?: Owner["type"]): Owner {
    const name = typed.trim().toLowerCase();
    if (name.includes("@") || (only !== "person" && this.knows(name))) return this.owner(name);
    const found = (only === "person" ? this.people : this.teams).find(name);
    return found || only ? this.owner(found ?? name) : this.match(name, "person");
  }

  names(): Iterable<string> {
    return this.titles.keys();
  }
}

/** A changed name does not show in the version, so no copy is kept for long. */
const LONGEST_KEPT_MS = 5 * MINUTE;

const VERSION = `select json_array(?, (select max(id) from access_changes), (select max(rowid) from people),
  (select max(rowid) from group_claims))`;

export const directoryOf = stateOf(
  "owner directory",
  (catalog) => new Directory(catalog),
  ({ db, now }) =>
    db
      .$prepare(VERSION)
      .pluck()
      .get(Math.floor(now() / LONGEST_KEPT_MS)),
);
