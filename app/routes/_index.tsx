import { useLoaderData } from "@remix-run/react";
import { Banner, ButtonLink, usePolling } from "#app/ui/index.ts";
import { summariseHealth } from "#catalog/health";
import { listDomains, readOverview, suggestDomains } from "#catalog/inventory";
import { hasRole } from "#catalog/model/caller.ts";
import { listSetupSteps } from "#catalog/presenters";
import { listSources } from "#catalog/sources";
import { mostUsedAssets } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { ProblemList } from "../features/crawls/run-status.tsx";
import { loadAnnouncements } from "../features/curation/announcements.server.ts";
import { Announcements } from "../features/curation/announcements.tsx";
import { ConnectPrompt, HealthLine, LinkCards, Subjects } from "../features/landing/sections.tsx";
import { SearchBox } from "../features/search/search-combobox.tsx";
import { Logo } from "../features/shell/header.tsx";
import { useShell } from "../features/shell/shell-data.ts";
import { MostUsed } from "../features/usage/most-used.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, caller, sources, server }) => ({
  announcements: loadAnnouncements(catalog),
  overview: readOverview(catalog),
  domains: listDomains(catalog).sort((a, b) => b.assetCount - a.assetCount),
  suggested: suggestDomains(catalog),
  health: summariseHealth(catalog),
  mostUsed: mostUsedAssets(catalog, { limit: 8 }),
  sources: listSources(catalog, sources),
  stepsLeft:
    hasRole(caller, "admin") && !catalog.settings.demo
      ? listSetupSteps({ catalog, sources, hasSignIn: server.signIn !== undefined }).map(({ title }) => title)
      : [],
}));

export default function Landing() {
  const { announcements, overview, domains, suggested, health, mostUsed, sources, stepsLeft } =
    useLoaderData<typeof loader>();
  const { platform } = useShell();
  usePolling(sources.some(({ busy }) => busy));
  const failedRun = sources.find(({ lastRun, busy }) => !busy && lastRun?.problemCount)?.lastRun;

  return (
    <div className="bg-[radial-gradient(60rem_22rem_at_50%_0,var(--color-accent-soft),transparent)] bg-no-repeat">
      <div className="mx-auto max-w-5xl space-y-5 px-4 pb-16 sm:px-6">
        <section className="mx-auto flex max-w-2xl flex-col items-center gap-5 pt-10 pb-3 text-center sm:pt-14">
          <div>
            <h1 className="flex items-center justify-center gap-3 font-semibold text-4xl tracking-tight">
              <Logo className="h-11" /> {platform.name}
            </h1>
            <p className="mt-2 text-base text-muted">{platform.tagline}</p>
          </div>
          <SearchBox />
          <HealthLine health={health} sources={sources} {...overview} />
        </section>
        {overview.assetCount === 0 && failedRun && (
          <Banner tone="warn" title="The catalog is empty because the crawl ran into trouble">
            <ProblemList open run={failedRun} />
          </Banner>
        )}
        <ConnectPrompt hasSources={sources.length > 0} />
        {stepsLeft.length > 0 && (
          <Banner
            title={`${countOf(stepsLeft.length, "thing")} left to set up`}
            action={<ButtonLink to="/admin/setup">See how</ButtonLink>}
          >
            {stepsLeft.join(" · ")}
          </Banner>
        )}
        <LinkCards />
        <Announcements items={announcements} />
        <MostUsed assets={mostUsed} />
        <Subjects {...{ domains, suggested }} layers={overview.layers} />
      </div>
    </div>
  );
}
