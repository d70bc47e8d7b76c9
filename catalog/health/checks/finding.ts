import type { DatasetRef } from "#catalog/model/names.ts";
import type { Severity } from "#catalog/model/signals.ts";
import type { Catalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";

export type Place = Pick<DatasetRef, "project" | "dataset">;

/** A current problem. While a check keeps reporting it under one key, it stays one alert. */
export interface HealthFinding {
  key: string;
  severity: Severity;
  title: string;
  detail: string;
  since: number;
  subject?: AlertTarget;
  /** As it is stored. */
  failure?: string | null;
  /** Other datasets that the text mentions; `any` if they cannot be known. */
  alsoTellsOf?: Place[] | "any";
}

/** An asset, or a table outside the catalog. */
export interface AlertTarget extends Place {
  node: number;
  /** Empty for a dataset. */
  shortName: string;
}

export const alertNameOf = ({ dataset, shortName }: AlertTarget): string =>
  [dataset, shortName].filter(Boolean).join(".");

/** The assets that a stored name resolves to today, without those that are gone or no longer crawled. */
export const targetsOfName = preparedFor((db) =>
  db.$prepare<[nameId: number], AlertTarget>(`
    select node, coalesce(assets.project, names.project) as project,
      coalesce(assets.dataset, names.dataset) as dataset, coalesce(short_name, table_name) as shortName
    from lineage_nodes cross join lineage_names as names on names.id = name_id
    left join assets on assets.id = node
    where name_id = ? and coalesce(status, '') not in ('missing', 'out-of-scope')`),
);

/** Anything last reported before this time is ignored. */
export const ignoredBefore = (catalog: Catalog): number =>
  catalog.now() - catalog.settings.health.silentDays * DAY;
