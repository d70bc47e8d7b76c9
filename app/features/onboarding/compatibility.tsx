import type { SerializeFrom } from "@remix-run/node";
import { Badge, Banner, Card, Table } from "#app/ui/index.ts";
import type { Compatibility, SchemaChange } from "#catalog/onboarding";
import { countOf } from "#catalog/util/format.ts";
import { OwnerLink } from "../curation/owners.tsx";
import { NodeName } from "../lineage/node-name.tsx";

const CHANGES_SHOWN = 30;

export function ChangeList({ changes }: { changes: SchemaChange[] }) {
  return (
    <ul className="space-y-1 text-[13px]">
      {changes.slice(0, CHANGES_SHOWN).map(({ field, message }) => (
        <li key={field} className="wrap-anywhere">
          {field && <code className="font-medium font-mono">{field} </code>}
          {message}
        </li>
      ))}
      {changes.length > CHANGES_SHOWN && (
        <li className="text-muted">And {changes.length - CHANGES_SHOWN} more.</li>
      )}
    </ul>
  );
}

const EFFECTS = {
  mention: "Only names it",
  input: "Built from something that breaks",
  values: "Reads it",
  rows: "Its rows depend on it",
  possible: "May use it",
};

interface Props {
  verdict: SerializeFrom<Compatibility>;
  titles: { incompatible: string; compatible: string };
  /** What to do about an incompatible change. */
  advice: string;
}

/** Whether a change is backward compatible, the fields at fault, and what lies downstream of them. */
export function CompatibilityView({ verdict: { compatible, changes, affected }, titles, advice }: Props) {
  const following = changes.filter(({ followsSource }) => followsSource);
  const harmless = changes.filter(({ breaks, followsSource }) => !breaks && !followsSource);
  const { columnCount, dashboardCount } = affected;
  const counts =
    countOf(columnCount, "column") + (dashboardCount ? ` and ${countOf(dashboardCount, "dashboard")}` : "");
  return (
    <>
      {!compatible && (
        <Banner tone="bad" title={titles.incompatible}>
          <ChangeList changes={changes.filter(({ breaks }) => breaks)} />
          <p className="mt-2 text-[13px]">{advice}</p>
        </Banner>
      )}
      {following.length > 0 && (
        <Banner tone="warn" title="This version follows the source, and is not backward compatible">
          <ChangeList changes={following} />
          <p className="mt-2 text-[13px]">
            The source has forced these changes, so they are allowed. Queries that rely on the old columns
            must be changed.
          </p>
        </Banner>
      )}
      {harmless.length > 0 && (
        <Banner
          tone="info"
          title={compatible && following.length === 0 ? titles.compatible : "Other changes"}
        >
          <ChangeList changes={harmless} />
        </Banner>
      )}
      {affected.total > 0 && (
        <Card
          flush
          title={`Affected: ${counts}`}
          description={
            (affected.truncated || affected.total > affected.items.length) &&
            "These are the nearest. More lie downstream."
          }
        >
          <Table
            label="Affected assets"
            rows={affected.items}
            rowKey={({ id }) => id}
            columns={[
              { header: "Asset", cell: (node) => <NodeName node={node} /> },
              {
                header: "Columns",
                className: "wrap-anywhere",
                cell: ({ kind, columns, effect }) =>
                  columns.length > 0 ? (
                    <span className="font-mono">{columns.join(", ")}</span>
                  ) : kind === "dashboard" ? (
                    <Badge tone="accent">Dashboard</Badge>
                  ) : (
                    <span className="text-muted">{EFFECTS[effect]}</span>
                  ),
              },
              {
                header: "Owner",
                wideOnly: true,
                cell: ({ owners: [owner] }) => owner && <OwnerLink owner={owner} />,
              },
            ]}
          />
        </Card>
      )}
    </>
  );
}
