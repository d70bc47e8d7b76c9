import { useLoaderData } from "@remix-run/react";
import { KeyRound } from "lucide-react";
import { z } from "zod";
import { createToken, listTokens, newToken, revokeToken } from "#catalog/access";
import { parseInput } from "#catalog/util/validation.ts";
import { typedList, unlessEmpty } from "../features/access/form-fields.server.ts";
import { AddCard, Field, RoleField } from "../features/access/forms.tsx";
import { TokenTable } from "../features/access/token-table.tsx";
import { formAction, pageLoader } from "../route.server.ts";
import { Banner } from "../ui/banner.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Card } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog }) => ({ tokens: listTokens(catalog) }));

export const action = formAction(async ({ catalog, form }) => {
  const { intent, ...token } = form(
    z.object({
      intent: z.enum(["add", "revoke"]),
      name: z.string(),
      role: unlessEmpty,
      teams: typedList,
      expiresInDays: unlessEmpty,
    }),
  );
  if (intent === "add") return createToken(catalog, parseInput(newToken, token));
  await revokeToken(catalog, token.name);
  return null;
});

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
        outcome={(created: { name: string; token: string }) => <NewToken {...created} />}
      >
        <Field label="Name" name="name" placeholder="airflow" maxLength={60} required />
        <RoleField initial="viewer" />
        <Field label="Teams" name="teams" placeholder="None" />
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
