import { useLoaderData } from "@remix-run/react";
import { KeyRound, LockOpen } from "lucide-react";
import { Card, EmptyState, Table } from "#app/ui/index.ts";
import { readWarehouseAccess } from "#catalog/inventory";
import type { Grant } from "#catalog/model/facts.ts";
import { isUpstream } from "#catalog/model/systems.ts";
import { useAssetPage } from "../features/asset/asset-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param }) => readWarehouseAccess(catalog, param("name")));

const ROLES: Record<string, string> = { READER: "Read", WRITER: "Read and write", OWNER: "Manage" };

const GRANTEES: Record<Grant["type"], string> = {
  user: "Account",
  group: "Group",
  domain: "Everyone in the domain",
  special: "Built-in group",
  member: "IAM member",
  view: "Authorized view",
  routine: "Authorized routine",
  dataset: "Authorized dataset",
};

export default function AccessTab() {
  const { grants, protectedColumns } = useLoaderData<typeof loader>();
  const { asset } = useAssetPage();
  if (isUpstream(asset.namespace)) {
    return (
      <Card flush title="Who has access">
        <EmptyState icon={KeyRound} title="Ask its owner">
          Access to an application's data is granted on its own server, whose accounts Helios does not read.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <Card
        flush
        title="Who has access"
        description={`Granted on ${asset.dataset}. Project-wide roles and grants on single tables are not shown.`}
      >
        {grants?.length ? (
          <Table
            label="Grants"
            rows={grants}
            rowKey={(grant) => JSON.stringify(grant)}
            columns={[
              { header: "Who", cell: ({ principal }) => principal, className: "wrap-anywhere" },
              { header: "Type", cell: ({ type }) => GRANTEES[type], className: "text-muted", wideOnly: true },
              {
                header: "Can",
                cell: ({ role = "READER", condition }) => (
                  <>
                    {ROLES[role] ?? role}
                    {condition && <p className="wrap-anywhere text-muted text-xs">Only if: {condition}</p>}
                  </>
                ),
              },
            ]}
          />
        ) : (
          <EmptyState icon={KeyRound} title="No access list">
            The source reported none for this dataset. Its owner can tell you how to get access.
          </EmptyState>
        )}
      </Card>
      {asset.kind !== "dataset" && asset.kind !== "routine" && (
        <Card
          flush
          title="Protected columns"
          description="Reading these needs a permission on their policy tag."
        >
          {protectedColumns.length > 0 ? (
            <Table
              label="Protected columns"
              rows={protectedColumns}
              rowKey={({ path }) => path}
              columns={[
                { header: "Column", cell: ({ path }) => path, className: "w-2/5 wrap-anywhere font-mono" },
                {
                  header: "Policy tag",
                  cell: ({ policyTags }) => policyTags.join(", "),
                  className: "wrap-anywhere text-muted text-xs",
                },
              ]}
            />
          ) : (
            <EmptyState icon={LockOpen} title="None">
              No column here carries a policy tag.
            </EmptyState>
          )}
        </Card>
      )}
    </div>
  );
}
