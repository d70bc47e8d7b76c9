import { useLoaderData } from "@remix-run/react";
import { ButtonLink, Page, PageHeader, usePolling } from "#app/ui/index.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { describeDefinition, listVersions } from "#catalog/onboarding";
import { crawledFacts } from "#catalog/store";
import { CompatibilityView } from "../features/onboarding/compatibility.tsx";
import { DbtFiles } from "../features/onboarding/dbt-files.tsx";
import {
  ColumnsCard,
  FlowCard,
  RetireButton,
  StateBanners,
  VersionsCard,
  WebhookCard,
} from "../features/onboarding/definition-cards.tsx";
import { EventSchemaCheck } from "../features/onboarding/event-schema-check.tsx";
import { StateBadge } from "../features/onboarding/state-badge.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, caller, param }) => {
  const id = Number(param("id"));
  const definition = describeDefinition(catalog, id);
  const mayCheck = hasRole(caller, "viewer") && !definition.retirement;
  return {
    definition,
    eventSchema: mayCheck ? crawledFacts(catalog, definition.source.id).eventSchema : undefined,
    versions: listVersions(catalog, id, { limit: 10 }),
  };
});

export const meta = pageTitle<typeof loader>(({ data }) => data?.definition.destination.shortName);

const TITLES = {
  incompatible: "The source has changed incompatibly",
  compatible: "The source has changed, and breaks nothing",
};

export default function DefinitionPage() {
  const { definition, versions, eventSchema } = useLoaderData<typeof loader>();
  const { id, source, destination, state, version, canChange, lastCall } = definition;
  usePolling(lastCall?.status === "waiting" && !lastCall.problem);
  return (
    <Page>
      <PageHeader
        parent={{ to: "/onboarding", label: "Onboarding" }}
        title={destination.shortName}
        description={
          <>
            Version {version} of the flow from {source.name} <StateBadge state={state} />
          </>
        }
        actions={
          canChange &&
          state !== "retired" && (
            <>
              <RetireButton definition={definition} />
              <ButtonLink variant="primary" to="edit">
                Propose a new version
              </ButtonLink>
            </>
          )
        }
      />
      <CompatibilityView
        verdict={definition.sourceChanges}
        titles={TITLES}
        advice="Have the change undone in the source or, once those affected are ready, submit a new version that follows it."
      />
      <StateBanners definition={definition} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="min-w-0 space-y-4">
          <ColumnsCard definition={definition} />
          <DbtFiles dbt={definition.dbt} />
        </div>
        <div className="min-w-0 space-y-4">
          <FlowCard definition={definition} />
          <WebhookCard definition={definition} />
          <VersionsCard {...versions} />
        </div>
      </div>
      {eventSchema && <EventSchemaCheck key={id} id={id} registered={eventSchema} />}
    </Page>
  );
}
