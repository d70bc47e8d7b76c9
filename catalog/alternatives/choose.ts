// Which member of a logical table is the one to use.

import { recentUsage } from "#catalog/inventory";
import { type Asset, idsOf } from "#catalog/model/asset.ts";
import { type Catalog, crawledFacts, curatedAssets, labelRulesOf, layerOf } from "#catalog/store";
import type { Alternative } from "./read.ts";
import { parseVersion } from "./versions.ts";

export interface Member extends Asset {
  backingId: number | null;
}

/** The member, then the view or table that it passes through, and so on. Views may form a cycle. */
function chainOf(member: Member, members: Map<number, Member>): Member[] {
  const chain = new Set([member]);
  for (const { backingId } of chain) {
    const backing = members.get(backingId ?? 0);
    if (backing) chain.add(backing);
  }
  return [...chain];
}

const exists = ({ status }: Asset) => status === "present" || status === "unreachable";
const stemOf = ({ shortName }: Asset) => parseVersion(shortName)?.stem ?? shortName;

/** Greater first, and a longer list before its own start. */
function compareLists(a: number[], b: number[]): number {
  const index = a.findIndex((value, at) => value !== b[at]);
  return index < 0 ? b.length - a.length : (b[index] ?? -Infinity) > (a[index] as number) ? 1 : -1;
}

/** The others, each with the one to use. There are none if no member is left. */
export function chooseMain(catalog: Catalog, members: Map<number, Member>): Alternative[] {
  const all = [...members.values()];
  const curated = curatedAssets(catalog, idsOf(all));
  const deprecationOf = ({ id }: Asset) => curated.get(id)?.deprecation?.value;
  const replacements = new Set(all.map((member) => deprecationOf(member)?.replacementId));
  const rules = labelRulesOf(catalog);
  const deprecated = new Set(
    all.filter(
      (member) => deprecationOf(member) || rules.read(crawledFacts(catalog, member.id).labels).deprecated,
    ),
  );
  // Beside `orders_v1`, a plain `orders` is the current one. Beside only `orders_v2`, it is the first.
  const hasFirst = all.some(({ shortName }) => [0, 1].includes(parseVersion(shortName)?.numbers[0] ?? -1));
  const versionOf = ({ shortName }: Asset) => parseVersion(shortName)?.numbers ?? [hasFirst ? Infinity : 1];

  const backings = new Set(all.map(({ backingId }) => backingId));
  const usage = recentUsage(catalog, idsOf(all));

  const ranked = all.map((member) => {
    const chain = chainOf(member, members);
    const table = chain.at(-1) as Member;
    const isPublicView =
      member.kind === "view" &&
      !parseVersion(member.shortName) &&
      (chain.length > 1 || backings.has(member.id));
    // In order of weight.
    const merits = [
      member.status !== "missing",
      exists(member) && chain.every(({ status }) => status !== "missing"),
      !deprecated.has(member),
      curated.get(member.id)?.certified?.value === true,
      replacements.has(member.id),
      !catalog.settings.cleanup.scratchLayers.includes(layerOf(catalog, member) ?? ""),
      !chain.some((it) => deprecated.has(it)),
      chain.some(({ id }) => curated.get(id)?.certified?.value || replacements.has(id)),
      isPublicView,
      // Only a doubling counts, so that the choice does not change from day to day.
      isPublicView && Math.floor(Math.log2(1 + (usage.get(member.id)?.readers ?? 0))),
      isPublicView && table !== member && stemOf(table).startsWith(member.shortName),
      // A version that has been created but not filled yet.
      table.rowCount !== 0,
    ];
    // The outermost view, then one beside its table, as `sales` is beside `sales_derived`.
    const place = [chain.length, Number(table.dataset.startsWith(member.dataset)), -member.name.length];
    return { member, table, merits: merits.map(Number), version: versionOf(table), place };
  });
  const [main, ...others] = ranked.sort(
    (a, b) =>
      compareLists(a.merits, b.merits) ||
      compareLists(a.version, b.version) ||
      compareLists(a.place, b.place) ||
      (a.member.name < b.member.name ? -1 : 1),
  );
  if (!main || main.member.status === "missing") return [];
  return others.map(({ member, table }) => ({
    id: member.id,
    mainId: main.member.id,
    reason: table === main.table ? "view" : "version",
  }));
}
