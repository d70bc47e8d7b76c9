import { ADMINISTRATOR, GUEST } from "../../access/caller.ts";
import { findPeople } from "../../access/people.ts";
import { hiddenDatasets } from "../../access/visibility.ts";
import type { Catalog } from "../../catalog.ts";
import { readProfiles } from "../../inventory/profiles.ts";
import { LineageGraph } from "../../lineage/graph.ts";
import { ownersAndFollowers } from "../../notifications/follows.ts";
import type { NoticeItem, Recipient } from "../../notifications/notify.ts";
import { someOf } from "../checks/finding.ts";
import { affectedDashboards, describeAlerts, type StoredAlert } from "./describe.ts";
import { decodePlaces, placeGuard } from "./places.ts";

export const RESOLVED = "Resolved: ";

function administrators(catalog: Catalog): Recipient[] {
  const people = findPeople(catalog, { limit: Number.POSITIVE_INFINITY }).items;
  const admins = people.filter(({ role, deactivated }) => role === "admin" && !deactivated);
  return [ADMINISTRATOR, ...admins].map(({ id }) => ({ name: id, type: "person" }));
}

/** Words alerts for those who own or follow the table and its dashboards, or else for administrators. */
export function itemWriter(catalog: Catalog) {
  const everything = new LineageGraph(catalog, ADMINISTRATOR);
  // Dashboards are named only as far as anyone may follow lineage.
  const open = new LineageGraph(catalog, GUEST);
  const isOpenToAll = placeGuard(catalog, GUEST);
  const fallback = administrators(catalog);

  return (stored: StoredAlert[], isTraced: boolean): NoticeItem[] => {
    const alerts = describeAlerts(everything, stored).map((alert, index) => ({
      ...alert,
      places: decodePlaces(stored[index]?.places ?? "null"),
      dashboards: isTraced ? affectedDashboards(open, alert) : [],
    }));
    const ids = alerts.flatMap(({ subject, dashboards }) =>
      [subject ?? [], dashboards].flat().map(({ id }) => id),
    );
    const profiles = readProfiles(catalog, [...new Set(ids)]);
    const concerned = ownersAndFollowers(catalog, profiles);

    return alerts.flatMap(({ subject, owners, dashboards, places, title, detail, link, resolvedAt }) => {
      const own = subject?.kind ? [subject.id] : [];
      // Words that tell of more than their own table's dataset are for those who may see everything.
      const isGuarded =
        !isOpenToAll(places) && !(own.length === 1 && places !== "any" && places.length === 1);
      const guards = isGuarded ? [...hiddenDatasets(catalog, GUEST)] : [];
      const isUncrawledSecret = isGuarded && guards.length === 0 && places !== "any";
      if (isUncrawledSecret) return [];
      const sentences = [
        detail,
        owners.length > 0
          ? `Owner: ${someOf(owners.map(({ title }) => title))}.`
          : subject && "It has no owner.",
        dashboards.length > 0 &&
          `Affected dashboards: ${someOf(
            dashboards.map(({ shortName }) => shortName),
            5,
          )}.`,
      ];
      const told = [...own, ...dashboards.map(({ id }) => id)].flatMap((id) => concerned.get(id) ?? []);
      return {
        title: resolvedAt === null ? title : RESOLVED + title,
        text: resolvedAt === null ? sentences.filter(Boolean).join(" ") : undefined,
        link,
        assetIds: [...own, ...guards],
        to: owners.length > 0 && !isGuarded ? told : [...told, ...fallback],
      };
    });
  };
}
