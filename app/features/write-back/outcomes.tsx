import { useSearchParams } from "@remix-run/react";
import { withParams } from "#app/paths.ts";
import { Badge, Banner, ButtonLink, Card, Table, Time } from "#app/ui/index.ts";
import { summarise, type WriteOutcome, whyNotWritten } from "#catalog/model/write-back.ts";
import type { listWrites } from "#catalog/write-back";
import { AssetLink } from "../asset/asset-link.tsx";
import { BeforeAfter } from "../curation/before-after.tsx";

const FAULTS_SHOWN = 5;

export function OutcomeBanner({ results }: { results: WriteOutcome[] }) {
  const { headline, faults } = summarise(results);
  return (
    <Banner tone={faults.length > 0 ? "warn" : "good"} title={headline}>
      {faults.slice(0, FAULTS_SHOWN).map((fault) => (
        <p key={fault}>{fault}</p>
      ))}
    </Banner>
  );
}

const BADGES = {
  written: <Badge tone="good">Written</Badge>,
  unchanged: <Badge>Already there</Badge>,
  conflict: <Badge tone="warn">Left alone</Badge>,
  failed: <Badge tone="bad">Failed</Badge>,
};

export function WriteRecord({ items, next }: ReturnType<typeof listWrites>) {
  const [params] = useSearchParams();
  return (
    <Card
      flush
      title="Record"
      actions={
        next && (
          <ButtonLink small preventScrollReset to={withParams(params, { before: next })}>
            Older writes
          </ButtonLink>
        )
      }
    >
      <Table
        label="Writes"
        rows={items}
        rowKey={({ id }) => id}
        columns={[
          {
            header: "Where",
            className: "w-2/5 md:w-1/4",
            cell: ({ asset, column, outcome }) => (
              <>
                <AssetLink asset={asset} />
                <p className="wrap-anywhere font-mono">{column}</p>
                <span className="md:hidden">{BADGES[outcome]}</span>
              </>
            ),
          },
          {
            header: "Change",
            cell: (write) => (
              <>
                <BeforeAfter before={write.before} after={write.after} />
                <p className="wrap-anywhere text-warn text-xs">{whyNotWritten(write)}</p>
              </>
            ),
          },
          { header: "Outcome", wideOnly: true, cell: ({ outcome }) => BADGES[outcome] },
          { header: "By", wideOnly: true, cell: ({ authorName }) => authorName },
          { header: "When", wideOnly: true, cell: ({ at }) => <Time at={at} /> },
        ]}
      />
    </Card>
  );
}
