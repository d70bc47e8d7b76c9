import { useLoaderData } from "@remix-run/react";
import { KeyRound } from "lucide-react";
import { Banner, Card, CopyButton, EmptyState } from "#app/ui/index.ts";
import { listTokens } from "#catalog/access";
import { AddCard, Field, RoleField, TeamsField } from "../features/access/forms.tsx";
import { TokenTable } from "../features/access/token-table.tsx";
import { listIn } from "../features/curation/list-input.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => ({ tokens: listTokens(catalog) }));

function NewToken({ name, token }: { name: string; token: string }) {
  return (
    <Banner
      tone="good"
      title={`Copy the token "${name}" now. It is not shown again.`}
      action={<CopyButton variant="secondary" text={token} label="Copy token" />}
    >
      <code>{token}</code>
    </Banner>
  );
}

export default function Tokens() {
  const { tokens } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Create a token"
        description="A program sends it in the header Authorization: Bearer. It sees restricted data only through the teams you name."
        submit="Create token"
        call={({ expiresInDays: days, ...token }, form) => [
          "POST",
          "/admin/tokens",
          { ...token, teams: listIn(form, "teams"), expiresInDays: days ? Number(days) : undefined },
        ]}
        outcome={(created: { name: string; token: string }) => <NewToken {...created} />}
      >
        <Field label="Name" name="name" placeholder="airflow" maxLength={60} required />
        <RoleField initial="viewer" />
        <TeamsField label="Teams" />
        <Field
          label="Expires in days"
          name="expiresInDays"
          type="number"
          min={1}
          placeholder="Never"
          className="w-28"
        />
      </AddCard>
      <Card flush title="API tokens">
        {tokens.length > 0 ? (
          <TokenTable tokens={tokens} />
        ) : (
          <EmptyState icon={KeyRound} title="No tokens yet">
            Give each program its own, so that its edits carry its name and it can be revoked alone.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
