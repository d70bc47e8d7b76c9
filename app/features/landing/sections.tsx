import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { ArrowRight, ArrowUpRight, BookOpen, PlugZap } from "lucide-react";
import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { Banner, ButtonLink, Card, EmptyState, Time } from "#app/ui/index.ts";
import type { DomainSummary, readOverview, SuggestedDomain } from "#catalog/inventory";
import { hasRole } from "#catalog/model/caller.ts";
import type { Light } from "#catalog/model/signals.ts";
import type { SourceStatus } from "#catalog/sources";
import { countOf, formatBytes, formatNumber } from "#catalog/util/format.ts";
import { LayerDot } from "../asset/badges.tsx";
import { CrawlProgress } from "../crawls/run-status.tsx";
import { DomainCards } from "../domains/domain-cards.tsx";
import { LightIcon } from "../health/lights.tsx";
import { useIsSteward, useShell } from "../shell/shell-data.ts";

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
          {health.openAlerts > 0 ? countOf(health.openAlerts, "open alert") : "No open alert"}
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

const CARDS_SHOWN = 12;

interface SubjectsProps extends Pick<SerializeFrom<ReturnType<typeof readOverview>>, "layers"> {
  domains: DomainSummary[];
  suggested: SuggestedDomain[];
}

/** The largest domains. While they are few, groups of the other datasets take the places that are left. */
export function Subjects({ domains, suggested, layers }: SubjectsProps) {
  const isSteward = useIsSteward();
  const shown = domains.filter(({ datasetCount }) => datasetCount > 0).slice(0, CARDS_SHOWN);
  const groups = suggested.slice(0, CARDS_SHOWN - shown.length);
  const section = (title: string, items: (DomainSummary | SuggestedDomain)[], link: ReactNode) =>
    items.length > 0 && (
      <section className="space-y-2">
        <div className="flex items-baseline justify-between gap-3 text-[13px]">
          <h2 className="font-semibold">{title}</h2>
          {link}
        </div>
        <DomainCards items={items} />
      </section>
    );
  const toDomains = (label: string) => (
    <Link to="/domains" className="link">
      {label}
    </Link>
  );
  return (
    <>
      {section("Domains", shown, toDomains("All domains"))}
      {shown.length > 0
        ? section("Other datasets, grouped by name", groups, null)
        : section("Datasets, grouped by name", groups, isSteward && toDomains("Set up domains"))}
      {layers.length > 0 && (
        <nav aria-label="Layers" className="flex flex-wrap items-center gap-x-5 gap-y-1 text-[13px]">
          <Link to="/browse" className="link">
            All datasets
          </Link>
          {layers.map(
            ({ name, description, datasetCount }) =>
              name && (
                <Link
                  key={name}
                  to={`/browse${withParams("", { layer: name })}`}
                  title={description}
                  className="flex items-center gap-1.5 capitalize hover:text-accent"
                >
                  <LayerDot layer={name} /> {name}
                  <span className="text-muted text-xs tabular-nums">{formatNumber(datasetCount)}</span>
                </Link>
              ),
          )}
        </nav>
      )}
    </>
  );
}
