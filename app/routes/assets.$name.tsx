import { redirect } from "@remix-run/node";
import { Outlet, useLoaderData } from "@remix-run/react";
import { Page, Tabs } from "#app/ui/index.ts";
import { troubleOfAsset } from "#catalog/health";
import { labelOf } from "#catalog/model/asset.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { definitionsOfAsset } from "#catalog/onboarding";
import { describeAsset, plainFieldsOf } from "#catalog/presenters";
import { AssetHeader } from "../features/asset/asset-header.tsx";
import { StatusBanner } from "../features/asset/status-banner.tsx";
import { TroubleBanner } from "../features/health/trouble-banner.tsx";
import { AssetFlows } from "../features/onboarding/asset-flows.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { assetPath } from "../paths.ts";
import { unlessOnlyQueryChanged } from "../revalidation.ts";
import { pageLoader } from "../route.server.ts";
import { renderMarkdown } from "../ui/markdown.server.ts";

export const loader = pageLoader(({ catalog, server, request, param }) => {
  const asset = describeAsset(catalog, param("name"));
  // A shard's name, a former name and a bare one all lead to the asset's own address.
  if (asset.name !== param("name")) {
    const { pathname, search } = new URL(request.url);
    const tab = pathname.slice(server.basePath.length).split("/").slice(3).join("/");
    throw redirect(assetPath(asset.name, tab) + search);
  }
  const text = asset.description ?? asset.backingDescription?.text;
  return {
    asset,
    plainFields: plainFieldsOf(catalog, asset),
    trouble: troubleOfAsset(catalog, asset.id),
    definitions: definitionsOfAsset(catalog, asset.id),
    description: text ? renderMarkdown(text) : null,
  };
});

// Filtering and paging change only the tab.
export const shouldRevalidate = unlessOnlyQueryChanged;

export const meta = pageTitle<typeof loader>(({ data }) => data && labelOf(data.asset));

const TABS = [
  { tab: "lineage", label: "Lineage", forDatasets: false },
  { tab: "impact", label: "Impact", forDatasets: false },
  { tab: "usage", label: "Usage", forDatasets: false },
  { tab: "quality", label: "Quality", forDatasets: false },
  { tab: "access", label: "Access", forDatasets: true },
  { tab: "cleanup", label: "Cleanup", forDatasets: true },
  { tab: "history", label: "History", forDatasets: true },
];

/** A dashboard has no rows, so nothing to grant, judge or test. */
const DASHBOARD_TABS = ["lineage", "history"];

const ROUTINE_TABS = ["lineage", "impact", "usage", "access", "history"];

const JOB_LOG_TABS = ["usage", "cleanup"];

export default function AssetPage() {
  const { asset, trouble, definitions } = useLoaderData<typeof loader>();
  const isDataset = asset.kind === "dataset";
  const ownTabs =
    asset.kind === "dashboard" ? DASHBOARD_TABS : asset.kind === "routine" ? ROUTINE_TABS : undefined;
  const offered = TABS.filter(
    ({ tab }) => systemOf(asset.namespace).hasJobLog || !JOB_LOG_TABS.includes(tab),
  );
  const tabs = offered
    .filter(({ tab, forDatasets }) => (ownTabs ? ownTabs.includes(tab) : forDatasets || !isDataset))
    .map(({ tab, label }) => ({
      to: assetPath(asset.name, tab),
      label,
    }));
  return (
    <Page key={asset.id}>
      <StatusBanner />
      <TroubleBanner name={asset.name} trouble={trouble} />
      <AssetHeader />
      <AssetFlows asset={asset} definitions={definitions} />
      <Tabs label="About this asset" tabs={[{ to: assetPath(asset.name), label: "Overview" }, ...tabs]} />
      <Outlet />
    </Page>
  );
}
