import type { SerializeFrom } from "@remix-run/node";
import { useRouteLoaderData } from "@remix-run/react";
import type { loader } from "#app/routes/assets.$name.tsx";

type AssetPageData = SerializeFrom<typeof loader>;

/** What the asset page's layout loaded, for its cards and tabs. */
export function useAssetPage(): AssetPageData {
  return useRouteLoaderData("routes/assets.$name") as AssetPageData;
}
