// What the job log says of dashboards, as far as a reader may know it.

import { eq } from "drizzle-orm";
import {
  asSeenBy,
  audienceOf,
  hiddenByName,
  isRestrictedFromAny,
  restrictionsOn,
  textGuard,
} from "#catalog/access";
import { GUEST } from "#catalog/model/caller.ts";
import { titleOfDashboard, toolNamed } from "#catalog/model/tools/registry.ts";
import { type Catalog, markChanged, progressOf } from "#catalog/store";
import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { loggedDashboards } from "#db/schema/usage.ts";
import { write, writeInBatches } from "#db/write.ts";

const ofAssets = preparedFor((db) =>
  db.select().from(loggedDashboards).where(inListParam(loggedDashboards.assetId, "ids")),
);

function linkTo({ settings }: Catalog, tool: string, id: string): string | null {
  const link = new Map(Object.entries(settings.usage.links)).get(tool) ?? toolNamed(tool)?.marks?.names?.link;
  if (!link || (!id && link.includes("{id}"))) return null;
  const url = link.replaceAll("{id}", encodeURIComponent(id));
  return URL.canParse(url) ? url : null;
}

/**
 * By asset id. For a dashboard that has touched data hidden from the reader, `id` is empty and `viewers` null: a label
 * is often named after the data, and a report's link may open it with its owner's credentials.
 */
export function loggedDashboardsOf(catalog: Catalog, ids: readonly number[]) {
  const rows = ids.length > 0 ? ofAssets(catalog.db).all({ ids: listOf(ids) }) : [];
  return new Map(
    rows.map(({ assetId, tool, origin, places, viewers, lastUsedAt, successorId }) => {
      const reader = audienceOf(catalog);
      const isHidden = hiddenByName(reader);
      const isWithheld =
        places?.some(([project, dataset]) => isHidden({ project, dataset })) ?? isRestrictedFromAny(reader);
      const id = isWithheld ? "" : origin;
      // A tool's ids are long and say nothing. A label's value is a name.
      const title = toolNamed(tool) ? titleOfDashboard(tool, id.slice(0, 8)) : id;
      const shown = {
        ...{ tool, id, lastUsedAt, successorId, isWithheld },
        isWholeTool: origin === "",
        title: id ? title : undefined,
        url: linkTo(catalog, tool, id),
        viewerCount: viewers.length,
        viewers: isWithheld ? null : viewers,
      };
      return [assetId, shown];
    }),
  );
}

/** A person's name for a dashboard, unless it names data that is hidden from the reader. */
export const shownTitle = (catalog: Catalog, title: string | null | undefined): string | undefined =>
  title && !textGuard(audienceOf(catalog))(title) ? title : undefined;

const lastRestrictions = progressOf<string>("dashboards: restrictions", "");

/** Search holds dashboards' names as anyone may see them, so they follow the restrictions. Says whether any must. */
export async function markDashboardsChanged(catalog: Catalog): Promise<boolean> {
  const { db } = catalog;
  const restrictions = restrictionsOn(asSeenBy(catalog, GUEST));
  if (restrictions === lastRestrictions.read(catalog)) return false;
  const dashboards = db.select({ id: assets.id }).from(assets).where(eq(assets.kind, "dashboard")).all();
  await writeInBatches(db, dashboards, ({ id }) => markChanged(catalog, id));
  await write(db, () => lastRestrictions.save(catalog, restrictions));
  return dashboards.length > 0;
}
