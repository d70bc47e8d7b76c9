import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { ArrowRight, ArrowUpRight, BookOpen, PlugZap } from "lucide-react";
import { assetPath, withParams } from "#app/paths.ts";
import { Banner, ButtonLink, Card, EmptyState, Time } from "#app/ui/index.ts";
import type { readOverview } from "#catalog/inventory";
import { hasRole } from "#catalog/model/caller.ts";
import type { Light } from "#catalog/model/signals.ts";
import type { SourceStatus } from "#catalog/sources";
import { countOf, formatBytes, formatNumber } from "#catalog/util/format.ts";
import { LayerDot } from "../asset/badges.tsx";
import { CrawlProgress } from "../crawls/run-status.tsx";
import { LightIcon } from "../health/lights.tsx";
import { useShell } from "../shell/shell-data.ts";

interface Props {
  health: { light: Light; openAlerts: number };
  sources: SourceStatus[];
  assetCount: number;
  datasetCount: number;
  sizeBytes: number;
}

export function HealthLine({ health, sources, assetCount, datasetCount, sizeBytes }: Props) {
  const busy = sources.find((source) => source.busy);
  const lastCrawl = Math.max(0, ...sources.map(({ lastRun }) => lastRun?.endedAt ?? 0));
  return (
    <p className="flex flex-wrap items-center justify-center gap-x-4 gap-y-1 text-[13px] text-muted">
      <span>
        {countOf(assetCount, "asset")} in {countOf(datasetCount, "dataset")}
        {sizeBytes > 0 && `, ${formatBytes(sizeBytes)}`}
      </span>
      <Link to="/crawls" className="inline-flex items-center gap-2 hover:text-ink">
        {busy ? (
          <CrawlProgress source={busy} />
        ) : lastCrawl ? (
          <span>
            Crawled <Time at={lastCrawl} />
          </span>
        ) : (
          "Not crawled yet"
        )}
      </Link>
      {health.light !== "none" && (health.openAlerts > 0 || !busy) && (
        <Link to="/health" className="inline-flex items-center gap-1.5 hover:text-ink">
          <LightIcon light={health.light} className="size-3.5" />
          {health.openAlerts > 0 ? countOf(health.openAlerts, "open alert") : "All is well"}
        </Link>
      )}
    </p>
  );
}

const MANUAL = { title: "User manual", url: "/manual", description: "How to use this portal" };

export function LinkCards() {
  const { links, ask } = useShell().platform;
  const cards = [...links, MANUAL, ...(ask ? [ask] : [])];
  return (
    <nav aria-label="Tools and help" className="flex flex-wrap gap-3">
      {cards.map((card) => {
        const { title, url, description } = card;
        const Icon = card === MANUAL ? BookOpen : ArrowUpRight;
        return (
          <Link
            key={title + url}
            to={url}
            reloadDocument={card !== MANUAL}
            className="group min-w-0 grow basis-36 rounded-lg border bg-surface px-4 py-3 transition-colors hover:border-accent"
          >
            <span className="flex justify-between gap-2 font-medium">
              {title}
              <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-hover:text-accent" />
            </span>
            <span className="wrap-anywhere mt-0.5 block text-[13px] text-muted">
              {description ?? new URL(url).host}
            </span>
          </Link>
        );
      })}
    </nav>
  );
}

/** Leads from the demo, and from a catalog with no source, to the wizard. */
export function ConnectPrompt({ hasSources }: { hasSources: boolean }) {
  const { isDemo, caller } = useShell();
  // A guest may be the administrator, not yet signed in. The wizard then says how to.
  const mayAdd = hasRole(caller, "admin") || caller.role === "guest";
  const link = (label: string) =>
    mayAdd && (
      <ButtonLink variant="primary" to="/admin/sources/new">
        {label} <ArrowRight aria-hidden />
      </ButtonLink>
    );
  if (isDemo && mayAdd) {
    return (
      <Banner
        tone="accent"
        title="This is a demo, and everything in it is made up"
        action={link("Connect your own data")}
      >
        A catalog of your own takes a few minutes, and no configuration file.
      </Banner>
    );
  }
  if (hasSources) return null;
  return (
    <Card>
      <EmptyState icon={PlugZap} title="No source is connected yet" action={link("Add a source")}>
        {mayAdd
          ? "Connect a warehouse, a database or a dbt project. Helios tests the connection, shows what it found, and keeps the catalog up to date."
          : "An administrator can add one. Its tables then appear here."}
      </EmptyState>
    </Card>
  );
}

export function LayerRows({ layers }: Pick<SerializeFrom<ReturnType<typeof readOverview>>, "layers">) {
  if (layers.length === 0) return null;
  const hasLayers = layers.some(({ name }) => name);
  return (
    <Card flush title={hasLayers ? "Datasets by layer" : "Largest datasets"}>
      <ul className="divide-y">
        {layers.map(({ name, description, datasets, datasetCount }) => (
          <li key={name} className="flex gap-x-4 gap-y-2 px-4 py-3 max-sm:flex-col">
            {hasLayers && (
              <div className="shrink-0 sm:w-56">
                <h3 className="flex items-center gap-2 font-medium text-[13px] capitalize">
                  <LayerDot layer={name} /> {name ?? "Other"}
                </h3>
                <p className="pl-4 text-muted text-xs">{description}</p>
              </div>
            )}
            <div className="flex min-w-0 flex-wrap content-center items-center gap-1.5 text-xs">
              {datasets.map(({ id, name, dataset, assetCount }) => (
                <Link
                  key={id}
                  to={assetPath(name)}
                  title={`${name}: ${countOf(assetCount, "asset")}`}
                  className="flex max-w-full gap-2 rounded-md border px-2 py-1 hover:border-accent"
                >
                  <span className="truncate font-mono">{dataset}</span>
                  <span className="text-muted tabular-nums">{formatNumber(assetCount)}</span>
                </Link>
              ))}
              {datasetCount > datasets.length && (
                <Link to={`/browse${withParams("", { layer: name })}`} className="link px-1">
                  {formatNumber(datasetCount - datasets.length)} more
                </Link>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
