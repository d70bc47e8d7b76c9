import { Link, useLoaderData, useNavigate, useNavigation } from "@remix-run/react";
import { useState } from "react";
import { z } from "zod";
import { Banner, Button, FormError, Page, PageHeader } from "#app/ui/index.ts";
import { resumeSession } from "#catalog/cleanup";
import { tally } from "#catalog/model/decisions.ts";
import { formatMoney } from "#catalog/util/format.ts";
import { Agenda, Minutes } from "../features/cleanup/agenda.tsx";
import { Key } from "../features/cleanup/decision-form.tsx";
import { SessionCard } from "../features/cleanup/session-card.tsx";
import { useKeyShortcuts } from "../features/cleanup/use-keys.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { type ApiCall, isConflict, useApi } from "../use-api.ts";

const wholeNumber = z.coerce.number().int().optional();

export const loader = pageLoader(({ catalog, param, query }) => {
  const { at, after } = query(z.object({ at: wholeNumber, after: wholeNumber }));
  return resumeSession(catalog, Number(param("id")), { position: at, after });
});

export const meta = pageTitle<typeof loader>(({ data }) => data?.title);

export default function ReviewSession() {
  const session = useLoaderData<typeof loader>();
  const { id, title, agenda, current, closedAt, undoable, decided, left, currency } = session;
  const drops = tally(agenda, "drop");
  const elsewhere = tally(agenda, "elsewhere").items.length;
  const progress = [
    session.scope,
    `${decided} of ${agenda.length} decided`,
    elsewhere > 0 && `${elsewhere} elsewhere`,
    left > 0 && `${left} left`,
    `${drops.items.length} to drop, ${formatMoney(drops.cost, currency)} a month`,
  ];
  const api = useApi();
  const navigate = useNavigate();
  const isBusy = useNavigation().state !== "idle" || api.pending;
  useKeyShortcuts();

  const [sentAt, setSentAt] = useState<number>();
  const at = current?.position;

  async function act<Body>(call: ApiCall, searchAfter: (body: Body) => string) {
    setSentAt(at);
    const answer = await api.send<Body>(...call);
    if (answer.ok) navigate({ search: searchAfter(answer.body) });
    // The card stays, to show the decision that someone else has just made.
    else if (at && isConflict(answer.status))
      navigate(`?at=${at}`, { replace: true, preventScrollReset: true });
  }
  const decide = (decision: object) =>
    act(["POST", "/cleanup/decisions", { ...decision, sessionId: id }], () => `after=${at}`);
  const undo = () =>
    act<{ names: string[] }>(
      ["DELETE", `/cleanup/decisions/${undoable}`],
      ({ names }) => `at=${agenda.find(({ name }) => name === names[0])?.position ?? 1}`,
    );
  const finish = () => act(["POST", `/cleanup/reviews/${id}/finish`], () => "");

  const controls = (
    <div className="flex gap-2">
      <Button onClick={undo} aria-keyshortcuts="u" disabled={!undoable || isBusy}>
        Undo <Key>U</Key>
      </Button>
      <Button onClick={finish} variant={current ? "secondary" : "primary"} disabled={isBusy}>
        Finish and tell people
      </Button>
    </div>
  );
  return (
    <Page>
      <PageHeader
        parent={{ to: "/cleanup/reviews", label: "Reviews" }}
        title={title}
        description={progress.filter(Boolean).join(" · ")}
        actions={!closedAt && controls}
      />
      <progress
        aria-label="Decided"
        value={closedAt ? decided : agenda.length - left}
        max={agenda.length}
        className="block h-1 w-full appearance-none overflow-hidden rounded-full [&::-moz-progress-bar]:bg-sun [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-sun"
      />
      {sentAt === at && <FormError error={api.error} />}
      {current ? (
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_18rem]">
          <SessionCard session={session} item={current} busy={isBusy} onDecide={decide} />
          <Agenda {...session} />
        </div>
      ) : (
        <>
          <Banner
            tone={closedAt ? "good" : "info"}
            title={closedAt ? "This review is finished" : "Nothing is left to decide"}
          >
            {closedAt ? (
              <>
                Follow its drops under{" "}
                <Link to="/cleanup/removals" className="link">
                  Removals
                </Link>
                .
              </>
            ) : (
              "Finish the review to announce its drops and send its questions. Until then nobody is told, and no quarantine starts."
            )}
          </Banner>
          <Minutes {...session} />
        </>
      )}
    </Page>
  );
}
