import type { DatasetRef } from "#catalog/model/names.ts";
import type { Severity } from "#catalog/model/signals.ts";
import type { Catalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";

export type Place = Pick<DatasetRef, "project" | "dataset">;

/** Something that is wrong now. While a check keeps finding it under one key, it is one alert. */
export interface HealthFinding {
  key: string;
  severity: Severity;
  title: string;
  detail: string;
  since: number;
  subject?: AlertTarget;
  /** Further datasets that the words tell of; `any` where there is no knowing which. */
  alsoTellsOf?: Place[] | "any";
}

/** An asset, or a table outside the catalog. */
export interface AlertTarget extends Place {
  node: number;
  /** Empty for a dataset. */
  shortName: string;
}

/** How alerts name a table. */
export const alertNameOf = ({ dataset, shortName }: AlertTarget): string =>
  [dataset, shortName].filter(Boolean).join(".");

/** What a stored name stands for today. What is gone, or no longer crawled, is in nobody's way. */
export const targetsOfName = preparedFor((db) =>
  db.$prepare<[nameId: number], AlertTarget>(`
    select node, coalesce(assets.project, names.project) as project,
      coalesce(assets.dataset, names.dataset) as dataset, coalesce(short_name, table_name) as shortName
    from lineage_nodes cross join lineage_names as names on names.id = name_id
    left join assets on assets.id = node
    where name_id = ? and coalesce(status, '') not in ('missing', 'out-of-scope')`),
);

/** What was last heard of before this no longer counts. */
export const silentSince = (catalog: Catalog): number =>
  catalog.now() - catalog.settings.health.silentDays * DAY;
