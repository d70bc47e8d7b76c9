import { useSearchParams } from "@remix-run/react";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { withParams } from "#app/paths.ts";
import {
  Banner,
  Button,
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  FormError,
  Modal,
  Pagination,
  Table,
  Time,
} from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { FindingsQuery, listFindings } from "#catalog/sensitivity";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { OwnerLink } from "../curation/owners.tsx";
import { OriginLink } from "./column-notes.tsx";

type List = ReturnType<typeof listFindings>;
type Finding = List["items"][number];

const DONE: Record<string, string> = { accept: "Tagged", dismiss: "Dismissed", reopen: "Reopened" };

const keyOf = ({ asset, column }: Finding) => `${asset.name}\n${column}`;

export function FindingList({
  items,
  total,
  personalTag,
  categories,
  query,
}: List & { query: FindingsQuery }) {
  const [params] = useSearchParams();
  const { send, pending: isBusy, error } = useApi();
  const [outcome, setOutcome] = useState<string | false>();
  const [ticked, setTicked] = useState<string[]>([]);
  const [asked, setAsked] = useState<{ decision: string; label: string }>();
  const selected = items.filter((item) => ticked.includes(keyOf(item)));

  const decisions = query.dismissed
    ? [{ decision: "reopen", label: "Reopen" }]
    : [
        ...(query.kind === "personal" ? [{ decision: "accept", label: `Tag as ${personalTag}` }] : []),
        { decision: "dismiss", label: "Dismiss" },
      ];

  /** With no findings named, it decides all that match the filter, on every page. */
  async function decide(decision: string, named: Finding[]) {
    setAsked(undefined);
    setTicked([]);
    const { kind, filter, category } = query;
    const chosen =
      named.length > 0
        ? { columns: named.map(({ asset, column }) => ({ asset: asset.name, column })) }
        : { matching: { filter, category }, expect: total };
    const answer = await send<{ decided: number }>("POST", "/sensitivity/decisions", {
      kind,
      decision,
      ...chosen,
    });
    setOutcome(answer.ok && `${DONE[decision]} ${countOf(answer.body.decided, "column")}.`);
  }

  const buttons = (named: Finding[]) =>
    decisions.map(({ decision, label }) => (
      <Button
        key={decision}
        small
        variant={decision === "dismiss" ? "quiet" : "secondary"}
        disabled={isBusy}
        onClick={() => (named.length > 0 ? decide(decision, named) : setAsked({ decision, label }))}
      >
        {label}
      </Button>
    ));

  return (
    <Card
      flush
      title={countOf(total, query.dismissed ? "dismissed column" : "column")}
      actions={
        <>
          <ButtonLink
            small
            variant="quiet"
            to={withParams(params, { dismissed: !query.dismissed, page: null })}
          >
            {query.dismissed ? "Show open" : "Show dismissed"}
          </ButtonLink>
          <FilterBox label="Filter by name" />
        </>
      }
    >
      <div className="p-3 empty:hidden">
        <FormError error={error} />
        {outcome && <Banner tone="good" title={outcome} />}
      </div>
      {asked && (
        <Modal
          title={`${asked.label}: all ${countOf(total, "column")} in this list?`}
          submit="Confirm"
          onSubmit={() => decide(asked.decision, [])}
          onCancel={() => setAsked(undefined)}
        />
      )}
      {(categories.length > 1 || query.category) && (
        <nav aria-label="Sorts of data" className="flex flex-wrap gap-1 border-b px-3 py-2">
          {categories.map(({ category, label, count }) => (
            <ButtonLink
              key={category}
              small
              variant={category === query.category ? "primary" : undefined}
              aria-current={category === query.category}
              to={withParams(params, { category: category === query.category ? null : category, page: null })}
            >
              {label} <span className="tabular-nums">{formatNumber(count)}</span>
            </ButtonLink>
          ))}
        </nav>
      )}
      {items.length > 0 ? (
        <>
          <fieldset
            hidden={total === 1}
            aria-label="Several at once"
            className="flex flex-wrap items-center gap-2 border-b bg-sunken/60 px-4 py-2 text-[13px]"
          >
            <span className="mr-auto text-muted">
              {selected.length > 0
                ? `${formatNumber(selected.length)} selected`
                : `All ${formatNumber(total)} in this list`}
            </span>
            {buttons(selected)}
          </fieldset>
          <Table
            label="Findings"
            rows={items}
            rowKey={keyOf}
            columns={[
              {
                header: "Column",
                cell: (item) => (
                  <div className="flex gap-3">
                    <input
                      type="checkbox"
                      aria-label={`Select ${item.asset.name}.${item.column}`}
                      checked={selected.includes(item)}
                      disabled={isBusy}
                      onChange={({ target }) =>
                        setTicked(
                          target.checked
                            ? [...ticked, keyOf(item)]
                            : ticked.filter((key) => key !== keyOf(item)),
                        )
                      }
                      className="mt-0.5 size-4 shrink-0"
                    />
                    <div className="min-w-0">
                      <p className="wrap-anywhere font-medium font-mono">{item.column}</p>
                      <AssetLink asset={item.asset} />
                      <div className="md:hidden">
                        <Reason finding={item} />
                      </div>
                    </div>
                  </div>
                ),
              },
              {
                header: "Why",
                wideOnly: true,
                className: "w-1/3",
                cell: (item) => <Reason finding={item} />,
              },
              {
                header: "Owner",
                wideOnly: true,
                cell: ({ owners }) => (
                  <div className="flex flex-wrap gap-x-3">
                    {owners.map((owner) => (
                      <OwnerLink key={owner.name} owner={owner} />
                    ))}
                  </div>
                ),
              },
              {
                header: "Decision",
                numeric: true,
                cell: (item) => (
                  <div className="flex justify-end gap-1 max-sm:flex-col">{buttons([item])}</div>
                ),
              },
            ]}
          />
        </>
      ) : (
        <EmptyState icon={ShieldCheck} title={query.filter ? "No column matches" : "Nothing to review"}>
          {query.filter
            ? "The filter looks at the full name of each column. Try fewer words."
            : "Columns are checked again after every crawl and edit."}
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}

function Reason({ finding: { looksLike, from, description, dismissed } }: { finding: Finding }) {
  return (
    <>
      <p>
        {looksLike ?? (
          <>Copies {from ? <OriginLink origin={from} /> : "a protected column that you cannot see"}</>
        )}
      </p>
      <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{description}</p>
      {dismissed && (
        <p className="text-muted text-xs">
          Dismissed by {dismissed.by} <Time at={dismissed.at} />
        </p>
      )}
    </>
  );
}
