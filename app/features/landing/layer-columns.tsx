import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { assetPath, withParams } from "#app/paths.ts";
import { Card } from "#app/ui/layout.tsx";
import type { readOverview } from "#catalog/inventory/overview.ts";
import { formatNumber } from "#catalog/model/format.ts";
import { LayerDot } from "../asset/badges.tsx";

export function LayerColumns({ layers }: Pick<SerializeFrom<ReturnType<typeof readOverview>>, "layers">) {
  return (
    <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {layers.map(({ name, description, datasets, datasetCount }) => (
        <Card
          key={name}
          title={
            <span className="flex items-center gap-2">
              <LayerDot layer={name} />
              <span className="first-letter:uppercase">
                {name ?? (layers.length > 1 ? "Other datasets" : "Largest datasets")}
              </span>
              <span className="font-normal text-muted text-xs">{description}</span>
            </span>
          }
        >
          <ul className="-mx-2 -mb-2 text-[13px]">
            {datasets.map(({ id, name, dataset, assetCount }) => (
              <li key={id}>
                <Link
                  to={assetPath(name)}
                  title={name}
                  className="flex justify-between gap-2 rounded px-2 py-1 hover:bg-sunken"
                >
                  <span className="truncate font-mono">{dataset}</span>
                  <span className="text-muted text-xs tabular-nums">{formatNumber(assetCount)}</span>
                </Link>
              </li>
            ))}
            {datasetCount > datasets.length && (
              <li className="px-2 py-1">
                <Link to={`/browse${withParams("", { layer: name })}`} className="link text-xs">
                  {formatNumber(datasetCount - datasets.length)} more
                </Link>
              </li>
            )}
          </ul>
        </Card>
      ))}
    </div>
  );
}
