import type { SerializeFrom } from "@remix-run/node";
import { Form, Link, useSearchParams, useSubmit } from "@remix-run/react";
import { Sparkles, X } from "lucide-react";
import { withParams } from "#app/paths.ts";
import { Badge, Button, ButtonLink, Choice, Day, EmptyState, Table, Unknown } from "#app/ui/index.ts";
import type { listCandidates } from "#catalog/cleanup";
import { countOf, formatBytes, formatMoney } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { OwnerInput } from "../curation/list-input.tsx";
import { GROUP_LABELS, StateBadge, VerdictBadge } from "./verdicts.tsx";

type Queue = SerializeFrom<ReturnType<typeof listCandidates>> & { currency: string };

export function QueueFilters() {
  const [params] = useSearchParams();
  const submit = useSubmit();
  const value = (name: string) => ({ name, defaultValue: params.get(name) ?? "" });
  const chosen = ["domain", "dataset", "group"].filter((name) => params.get(name));
  return (
    <Form
      preventScrollReset
      className="flex flex-wrap items-center gap-2 border-b px-4 py-2 text-[13px]"
      key={params.toString()}
    >
      <input {...value("filter")} type="search" aria-label="Name" placeholder="Name" className="field w-36" />
      <OwnerInput
        name="owner"
        label="Team or owner"
        placeholder="Team or owner"
        initial={value("owner").defaultValue}
        className="w-36"
      />
      <input
        {...value("minSaving")}
        type="number"
        min={0}
        step="any"
        aria-label="Saves at least, a month"
        placeholder="Saves at least"
        className="field w-36"
      />
      <select
        {...value("verdict")}
        aria-label="Verdict"
        className="field"
        onChange={(event) => submit(event.currentTarget.form, { preventScrollReset: true })}
      >
        <option value="">Any verdict</option>
        <option value="unused">Unused</option>
        <option value="dead-end">Dead end</option>
      </select>
      <select
        {...value("show")}
        aria-label="Decisions"
        className="field"
        onChange={(event) => submit(event.currentTarget.form, { preventScrollReset: true })}
      >
        <option value="">Undecided</option>
        <option value="all">Decided too</option>
      </select>
      <Button type="submit">Filter</Button>
      {chosen.map((name) => (
        <span key={name}>
          <input type="hidden" {...value(name)} />
          <ButtonLink
            small
            preventScrollReset
            to={withParams(params, { [name]: null, page: null })}
            title="Remove this filter"
          >
            {name === "group" ? "One group" : params.get(name)} <X aria-hidden />
          </ButtonLink>
        </span>
      ))}
    </Form>
  );
}

export function DomainSavings({ domains, currency }: Pick<Queue, "domains" | "currency">) {
  const [params] = useSearchParams();
  if (domains.length === 0) return null;
  const chosen = params.get("domain");
  const option = (label: string, domain: string | null) => ({
    label,
    to: withParams(params, { domain, page: null }),
    isCurrent: domain === chosen,
  });
  const options = domains.map(({ key, name, saving }) =>
    option(`${name} · ${formatMoney(saving, currency)}`, key),
  );
  return (
    <div className="flex">
      <Choice label="Savings by domain" options={[option("All domains", null), ...options]} />
    </div>
  );
}

export function Groups({ groups, currency }: Pick<Queue, "groups" | "currency">) {
  if (groups.length === 0) return null;
  return (
    <nav aria-label="Groups" className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {groups.map(({ key, kind, size, saving, around }) => (
        <Link
          key={key}
          preventScrollReset
          to={withParams("", { group: key })}
          className="flex min-w-0 items-center justify-between gap-3 rounded-lg border bg-surface px-4 py-2.5 hover:border-accent"
        >
          <span className="min-w-0">
            <span className="block font-medium text-[13px]">
              {kind && GROUP_LABELS[kind]}{" "}
              <span className="font-normal text-muted">· {countOf(size, "asset")}</span>
            </span>
            <span className="block truncate font-mono text-muted text-xs">{around}</span>
          </span>
          <span className="font-semibold tabular-nums">{formatMoney(saving, currency)}</span>
        </Link>
      ))}
    </nav>
  );
}

export function CandidateTable({ items, currency }: Pick<Queue, "items" | "currency">) {
  const isFiltered = [...useSearchParams()[0].values()].some(Boolean);
  if (items.length === 0) {
    return (
      <EmptyState
        icon={Sparkles}
        title="Nothing to review"
        action={isFiltered && <ButtonLink to="/cleanup">Clear the filters</ButtonLink>}
      >
        {isFiltered
          ? "No candidate fits these filters."
          : "An asset shows here once the job log proves that nothing has used it for long enough."}
      </EmptyState>
    );
  }
  return (
    <Table
      label="Candidates"
      rows={items}
      rowKey={({ name }) => name}
      columns={[
        {
          header: "Asset",
          className: "w-full",
          cell: (item) => (
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <AssetLink asset={item} tab="cleanup" />
              {item.groupKind && (
                <Link preventScrollReset to={withParams("", { group: item.group })} className="flex">
                  <Badge>{GROUP_LABELS[item.groupKind]}</Badge>
                </Link>
              )}
              <StateBadge state={item.state} />
            </div>
          ),
        },
        { header: "Verdict", wideOnly: true, cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
        {
          header: "Owner",
          wideOnly: true,
          className: "max-w-48 truncate",
          cell: ({ ownerDetails }) => ownerDetails[0]?.title ?? <Unknown />,
        },
        {
          header: "Last read",
          wideOnly: true,
          numeric: true,
          cell: ({ lastUseDay }) =>
            lastUseDay ? <Day day={lastUseDay} /> : <span className="text-muted">not in the log</span>,
        },
        {
          header: "Size",
          wideOnly: true,
          numeric: true,
          cell: ({ sizeBytes }) => (sizeBytes ? formatBytes(sizeBytes) : <Unknown />),
        },
        {
          header: "A month",
          numeric: true,
          className: "font-medium",
          cell: ({ monthlyCost }) => formatMoney(monthlyCost, currency),
        },
      ]}
    />
  );
}
