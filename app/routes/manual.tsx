import { useLoaderData } from "@remix-run/react";
import { Markdown, Page, PageHeader, SideLink } from "#app/ui/index.ts";
import { readManual } from "../features/manual/manual.server.ts";
import { AskLink } from "../features/shell/ask-link.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(readManual);

export const meta = pageTitle<typeof loader>(({ data }) => data?.title);

export default function Manual() {
  const { title, summary, sections } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader title={title} description={summary} actions={<AskLink />} />
      <div className="grid items-start gap-5 lg:grid-cols-[14rem_minmax(0,48rem)]">
        <nav aria-label="Contents" className="text-[13px] lg:sticky lg:top-18">
          {sections.map(({ id, heading }) => (
            <SideLink key={id} to={`#${id}`}>
              {heading}
            </SideLink>
          ))}
        </nav>
        <div className="min-w-0 space-y-5">
          {sections.map(({ id, heading, body }) => (
            <section
              key={id}
              id={id}
              className="scroll-mt-18 rounded-lg border bg-surface p-5 [&_h3]:pt-2 [&_table]:w-full [&_td:first-child]:wrap-normal"
            >
              <h2 className="mb-2 font-semibold text-lg tracking-tight">{heading}</h2>
              <Markdown {...body} />
            </section>
          ))}
        </div>
      </div>
    </Page>
  );
}
