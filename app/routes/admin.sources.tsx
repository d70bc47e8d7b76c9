import { useHref, useLoaderData } from "@remix-run/react";
import { Download, PlugZap, Plus } from "lucide-react";
import { ButtonLink, buttonClass, Card, CopyButton, EmptyState, usePolling } from "#app/ui/index.ts";
import { exportSources, listAddedSources, listSources } from "#catalog/sources";
import { SourceList } from "../features/sources/source-list.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, sources }) => ({
  stored: listAddedSources(catalog, sources),
  sources: listSources(catalog, sources),
  yaml: exportSources(catalog).yaml,
}));

export default function Sources() {
  const { stored, sources, yaml } = useLoaderData<typeof loader>();
  const exportUrl = useHref("/api/v1/source-export");
  usePolling(sources.some(({ busy }) => busy));
  const add = (
    <ButtonLink variant="primary" to="/admin/sources/new">
      <Plus aria-hidden /> Add a source
    </ButtonLink>
  );
  return (
    <>
      <Card flush title="Sources" description="The systems that Helios crawls." actions={add}>
        {sources.length > 0 ? (
          <SourceList sources={sources} stored={stored} />
        ) : (
          <EmptyState icon={PlugZap} title="No sources yet">
            Add a warehouse, a database or a dbt project, and Helios crawls it at once.
          </EmptyState>
        )}
      </Card>
      {stored.length > 0 && (
        <Card
          title="As YAML"
          description="The sources that were added here, for a configuration file. It names variables and holds no secret."
          actions={
            <>
              <CopyButton text={yaml} label="Copy YAML" />
              <a href={exportUrl} download className={buttonClass({ small: true })}>
                <Download aria-hidden /> Download
              </a>
            </>
          }
        >
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-sunken p-3 text-xs leading-relaxed">
            {yaml}
          </pre>
        </Card>
      )}
    </>
  );
}
