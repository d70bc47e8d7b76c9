import { findPeople, listTeams, serviceAccountsOf } from "#catalog/access";
import type { AssetProfile, Owner } from "#catalog/model/asset.ts";
import type { LabelFacts } from "#catalog/model/labels.ts";
import { domainOf } from "#catalog/model/settings/access.ts";
import { type Catalog, type Curated, type DeclaredWords, stateOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { WHOLE } from "#catalog/util/paging.ts";
import { directoryOf } from "./directory.ts";

export type Ownership = Pick<AssetProfile, "owners" | "ownersFrom" | "ownersIn">;

export function ownerNamed(catalog: Catalog, name: string): Owner {
  return directoryOf(catalog).owner(name);
}

/** A label holds no dots, so any sign may stand for any other. Without one, `jsmith` is not `j.smith`. */
const handleOf = (text: string) =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");

function spellingsOf(address: string, isInside: boolean): string[] {
  const withAt = address.replace("@", "-at-");
  const whole = [withAt, withAt.replaceAll(".", "-dot-")];
  return isInside ? [...whole, address, address.slice(0, address.indexOf("@"))] : whole;
}

/** A spelling that fits two owners finds neither. */
function finderOf(owners: [name: string, spellings: string[]][]): (value: string) => string | undefined {
  const byHandle = groupBy(owners.flatMap(([name, all]) => all.map((it) => [handleOf(it), name] as const)));
  return (value) => {
    const [name, other] = new Set(byHandle.get(handleOf(value)));
    return other === undefined ? name : undefined;
  };
}

/** The first of these that tells: the setting, the administrators, the teams' members, or everyone if they agree. */
function companyDomains({ settings }: Catalog, people: { id: string; role: string }[]): string[] {
  const domainsOf = (names: string[]) => [...new Set(names.filter((it) => it.includes("@")).map(domainOf))];
  const sole = (domains: string[]) => (domains.length === 1 ? domains : []);
  const candidates = [
    settings.access.emailDomains,
    domainsOf(people.filter(({ role }) => role === "admin").map(({ id }) => id)),
    sole(domainsOf(settings.teams.flatMap(({ members }) => members))),
    sole(domainsOf(people.map(({ id }) => id))),
  ];
  return candidates.find(({ length }) => length > 0) ?? [];
}

/**
 * An owner may edit, and nobody confirms what a label says. So it finds a person by address alone: people choose their
 * own display names, and a guest from elsewhere may share the part before the `@`.
 */
const labelFinders = stateOf(
  "owners of labels",
  (catalog) => {
    const people = findPeople(catalog, WHOLE).items;
    const inside = companyDomains(catalog, people);
    const teams = listTeams(catalog);
    return {
      person: finderOf(people.map(({ id }) => [id, spellingsOf(id, inside.includes(domainOf(id)))])),
      team: finderOf(
        teams.map(({ name, title, email }) => [
          name,
          [name, title, `team ${name}`, `${name} team`, ...(email ? spellingsOf(email, true) : [])],
        ]),
      ),
      account: finderOf(
        teams.map(({ name }) => [
          name,
          serviceAccountsOf(catalog, name).flatMap(({ email }) => spellingsOf(email, true)),
        ]),
      ),
    };
  },
  directoryOf,
);

/** Gives the owner whom a label names. A value that fits nobody stays as it is, and so gives nobody rights. */
export function labelOwnerFinder(catalog: Catalog): (named: LabelFacts["owners"][number]) => Owner {
  const [directory, find] = [directoryOf(catalog), labelFinders(catalog)];
  const { teams } = catalog.settings;
  return ({ label: [, value], isTeam }) => {
    const name = value.trim().toLowerCase();
    if (name.includes("@") || teams.some((team) => team.name === name)) return directory.owner(name);
    // A person comes before other teams, since anyone may have made a group of that name.
    const person = isTeam ? undefined : find.person(name);
    const team = directory.knows(name) ? name : (find.team(name) ?? find.account(name));
    return directory.owner(person ?? team ?? name);
  };
}

/** Gives the owners of an asset itself, before any inheritance: those named in Helios, or else declared, or else labelled. */
export function ownershipReader(catalog: Catalog) {
  const directory = directoryOf(catalog);
  const ownerOfLabel = labelOwnerFinder(catalog);
  return (
    curated: Curated | undefined,
    labelled: LabelFacts,
    declared?: DeclaredWords["owned"],
  ): Ownership => {
    const edited = curated?.owners?.value;
    if (edited) return { owners: edited.map((name) => directory.owner(name)), ownersFrom: "edit" };

    const named =
      declared?.names.map((name) => directory.match(name, "person")) ?? labelled.owners.map(ownerOfLabel);
    const owners = [...new Map(named.map((owner) => [owner.name, owner])).values()];
    return {
      owners,
      ownersFrom: owners.length > 0 ? "source" : null,
      ...(declared && { ownersIn: declared.ownersIn }),
    };
  };
}

export const NOBODY = "";
