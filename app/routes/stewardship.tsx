import { useLoaderData, useLocation, useSearchParams } from "@remix-run/react";
import { FileSpreadsheet, Megaphone, ShieldAlert, Upload, X } from "lucide-react";
import { ButtonLink, Page, PageHeader, Tabs } from "#app/ui/index.ts";
import { readStewardship, stewardshipQuery } from "#catalog/presenters";
import { formatCompact } from "#catalog/util/format.ts";
import { CoverageTiles } from "../features/curation/coverage.tsx";
import {
  DatasetsView,
  DomainsView,
  OwnersView,
  QueueView,
  type Stewardship,
  SuggestionsView,
} from "../features/curation/stewardship-views.tsx";
import { pageTitle, useIsSteward, useShell } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  readStewardship(catalog, query(stewardshipQuery), paging(50)),
);

export const meta = pageTitle("Stewardship");

export default function StewardshipPage() {
  const data = useLoaderData<typeof loader>();
  const { view, queue, datasets, domains, owners, suggestions } = data;
  const [params] = useSearchParams();
  const { key } = useLocation();
  const isSteward = useIsSteward();
  const filters = Object.entries({
    domain: data.domain,
    dataset: data.dataset,
    owner: data.owner?.title,
  }).filter(([, value]) => value);

  return (
    <Page>
      <PageHeader
        title="Stewardship"
        description="What to document next. Assets count by how often they were read in the last 30 days."
        actions={
          <>
            {filters.map(([name, value]) => (
              <ButtonLink
                key={name}
                title="Remove this filter"
                to={withParams(params, { [name]: null, page: null })}
              >
                Only {value} <X aria-hidden />
              </ButtonLink>
            ))}
            {isSteward && (
              <>
                <ButtonLink to="/sensitivity">
                  <ShieldAlert aria-hidden /> Sensitive data
                </ButtonLink>
                <ButtonLink to="/write-back">
                  <Upload aria-hidden /> Write back
                </ButtonLink>
                <ButtonLink to="/announcements">
                  <Megaphone aria-hidden /> Announcements
                </ButtonLink>
              </>
            )}
            <ButtonLink to={`/bulk-edit${withParams("", { name: params.get("dataset") })}`}>
              <FileSpreadsheet aria-hidden /> Edit in a spreadsheet
            </ButtonLink>
          </>
        }
      />
      {data.coverage.assets > 0 && (
        <CoverageTiles coverage={data.coverage} trend={data.trend} ofOwner={data.owner !== null} />
      )}
      <Views {...data} />
      {queue && <QueueView key={key} {...queue} />}
      {datasets && <DatasetsView {...datasets} />}
      {domains && <DomainsView {...domains} />}
      {owners && (
        <OwnersView {...owners} title={view === "teams" ? "Coverage by team" : "Coverage by person"} />
      )}
      {view === "suggestions" && <SuggestionsView {...suggestions} />}
    </Page>
  );
}

function Views({ view: current, lengths, suggestions }: Stewardship) {
  const [params] = useSearchParams();
  const isGuest = useShell().caller.role === "guest";
  const everything = { domain: null, dataset: null, owner: null };
  const views = [
    { view: "undescribed", label: "Undescribed", count: lengths.undescribed },
    { view: "unowned", label: "Unowned", count: lengths.unowned },
    { view: "columns", label: "Columns", count: lengths.columns },
    { view: "changed", label: "Source changed", count: lengths.changed },
    ...(isGuest
      ? []
      : [{ view: "suggestions", label: "Suggestions", count: suggestions.total, ...everything }]),
    { view: "domains", label: "By domain", ...everything },
    { view: "datasets", label: "By dataset", dataset: null },
    { view: "teams", label: "By team", ...everything },
    { view: "people", label: "By person", ...everything },
  ];
  const tabs = views.map(({ label, count, ...changes }) => ({
    to: withParams(params, { ...changes, page: null }),
    isCurrent: changes.view === current,
    label: (
      <>
        {label}{" "}
        {count !== undefined && (
          <span className="ml-0.5 font-normal text-muted text-xs">{formatCompact(count)}</span>
        )}
      </>
    ),
  }));
  return <Tabs label="Views" tabs={tabs} />;
}
