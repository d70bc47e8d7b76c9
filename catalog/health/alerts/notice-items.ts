import { asSeenBy, hiddenDatasets, peopleWithRole } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import { LineageGraph, type LineageNode } from "#catalog/lineage";
import { labelOf } from "#catalog/model/asset.ts";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { titleOfError } from "#catalog/model/failure.ts";
import { fullName } from "#catalog/model/names.ts";
import { type Line, type NoticeItem, ownersAndFollowers, type Recipient } from "#catalog/notifications";
import { assetsById, type Catalog } from "#catalog/store";
import { someOf } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { type Alert, affectedDashboards, describeAlerts, type StoredAlert } from "./describe.ts";
import { decodePlaces, type Places, placeGuard } from "./places.ts";

export const RESOLVED = "Resolved: ";

export interface AlertItem extends NoticeItem {
  /** Who may see it cannot be worked out, so it goes to administrators only. */
  isSecret: boolean;
  isOpenToAll: boolean;
}

function administrators(catalog: Catalog): Recipient[] {
  return [ADMINISTRATOR, ...peopleWithRole(catalog, "admin")].map(({ id }) => ({ name: id, type: "person" }));
}

/** Finds the ids of the restricted datasets among some places; undefined where one of them has no id. */
function restrictionFinder(catalog: Catalog): (places: Places) => number[] | undefined {
  const isOpenToAll = placeGuard(asSeenBy(catalog, GUEST));
  const restricted = [...assetsById(catalog, hiddenDatasets(asSeenBy(catalog, GUEST))).values()];
  const idsByName = groupBy(restricted.map(({ name, id }) => [name, id]));
  return (places) => {
    if (places === "any") return isOpenToAll(places) ? [] : undefined;
    const ids = places
      .filter((place) => !isOpenToAll([place]))
      .map((place) => idsByName.get(fullName(place)));
    return ids.every((found) => found !== undefined) ? ids.flat() : undefined;
  };
}

function wordAlert(
  { subject, owners, title, detail, link, resolvedAt, failure }: Alert,
  dashboards: LineageNode[],
): Line {
  if (resolvedAt !== null) return { title: RESOLVED + title, link };
  const ownerNames = owners.map(({ title }) => title);
  const dashboardNames = dashboards.map(labelOf);
  const sentences = [
    detail,
    failure?.error && `${titleOfError(failure.error)}.`,
    owners.length > 0 ? `Owner: ${someOf(ownerNames)}.` : subject && "It has no owner.",
    dashboards.length > 0 && `Affected dashboards: ${someOf(dashboardNames, 5)}.`,
  ];
  return { title, link, text: sentences.filter(Boolean).join(" ") };
}

/**
 * Writes each alert as a notice item, for those who own or follow the table and its dashboards, or else for
 * administrators.
 */
export function itemWriter(catalog: Catalog) {
  const everything = new LineageGraph(asSeenBy(catalog, ADMINISTRATOR));
  // Dashboards are named only as far as anyone may follow lineage.
  const open = new LineageGraph(asSeenBy(catalog, GUEST));
  const restrictionsOn = restrictionFinder(catalog);
  const admins = administrators(catalog);

  return (stored: StoredAlert[], isTraced: boolean): AlertItem[] => {
    const alerts = describeAlerts(everything, stored).map((alert, index) => {
      const dashboards = isTraced ? affectedDashboards(open, alert) : [];
      const named = [...(alert.subject?.kind ? [alert.subject] : []), ...dashboards].map(({ id }) => id);
      return {
        alert,
        dashboards,
        named,
        restricted: restrictionsOn(decodePlaces(stored[index]?.places ?? "null")),
      };
    });
    const profiles = readProfiles(catalog, [...new Set(alerts.flatMap(({ named }) => named))]);
    const concerned = ownersAndFollowers(catalog, profiles);

    return alerts.map(({ alert, dashboards, named, restricted }, index) => {
      const line = wordAlert(alert, dashboards);
      if (!restricted) return { ...line, isSecret: true, isOpenToAll: false, to: admins };
      const told = named.flatMap((id) => concerned.get(id) ?? []);
      // An owner may be restricted from another dataset that the alert mentions.
      const isUnheard = alert.owners.length === 0 && !stored[index]?.causeId;
      const needsAdmins = isUnheard || restricted.length > 0;
      return {
        ...line,
        isSecret: false,
        isOpenToAll: restricted.length === 0,
        assetIds: [...named, ...restricted],
        to: needsAdmins ? [...told, ...admins] : told,
      };
    });
  };
}
