import { useLoaderData, useSearchParams } from "@remix-run/react";
import { CircleCheck, Ruler } from "lucide-react";
import { ButtonLink, Card, EmptyState, Pagination, SideLink } from "#app/ui/index.ts";
import { conventionFindingsQuery, listConventionFindings } from "#catalog/conventions";
import { RULES } from "#catalog/model/convention-rules.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { FindingRow } from "../features/conventions/finding-row.tsx";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  listConventionFindings(catalog, { ...query(conventionFindingsQuery), ...paging(100) }),
);

export default function Conventions() {
  const { preset, rules, items, total } = useLoaderData<typeof loader>();
  const [params] = useSearchParams();
  const showsWaived = params.get("waived") === "true";
  const waivedCount = rules.reduce((sum, { waived }) => sum + waived, 0);
  if (!preset) {
    return (
      <Card>
        <EmptyState icon={Ruler} title="No conventions are chosen">
          Set <code>conventions.preset</code> in the configuration, and each crawl will check layers, names,
          documentation and tests against it.
        </EmptyState>
      </Card>
    );
  }

  const choice = (rule: string | null, label: string, count: number) => (
    <SideLink
      key={rule}
      to={withParams(params, { rule, page: null })}
      isCurrent={params.get("rule") === rule}
      count={count}
    >
      {label}
    </SideLink>
  );
  const counts = rules
    .map(({ rule, open, waived }) => ({ rule, count: showsWaived ? waived : open }))
    .filter(({ count }) => count > 0);

  return (
    <div className="grid items-start gap-5 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <nav aria-label="Rules" className="text-[13px] max-lg:order-last">
        {choice(
          null,
          "All rules",
          counts.reduce((sum, { count }) => sum + count, 0),
        )}
        {counts.map(({ rule, count }) => choice(rule, RULES[rule][1], count))}
      </nav>
      <Card
        flush
        title={countOf(total, showsWaived ? "waived finding" : "finding")}
        description={`Against the ${preset} preset, by what really reads what as well as by what is declared.`}
        actions={
          (showsWaived || waivedCount > 0) && (
            <ButtonLink variant="quiet" to={withParams("", { waived: !showsWaived })}>
              {showsWaived ? "Show open findings" : `Show ${formatNumber(waivedCount)} waived`}
            </ButtonLink>
          )
        }
      >
        {items.length > 0 ? (
          <ul className="divide-y">
            {items.map((finding) => (
              <FindingRow key={finding.key} finding={finding} />
            ))}
          </ul>
        ) : (
          <EmptyState icon={CircleCheck} title="Nothing to show">
            The rules run again after each crawl.
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </div>
  );
}
