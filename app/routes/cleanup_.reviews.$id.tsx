import { type MetaFunction, redirect } from "@remix-run/node";
import {
  Form,
  Link,
  type ShouldRevalidateFunction,
  useActionData,
  useLoaderData,
  useNavigation,
} from "@remix-run/react";
import { z } from "zod";
import { finishSession, readSession, resumeSession, undoDecision } from "#catalog/cleanup";
import { tally } from "#catalog/model/decisions.ts";
import { formatMoney } from "#catalog/util/format.ts";
import { Agenda, Minutes } from "../features/cleanup/agenda.tsx";
import { decideFromForm } from "../features/cleanup/decision-form.server.ts";
import { Key } from "../features/cleanup/decision-form.tsx";
import { SessionCard } from "../features/cleanup/session-card.tsx";
import { useKeyShortcuts } from "../features/cleanup/use-keys.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { Banner, FormError } from "../ui/banner.tsx";
import { Button } from "../ui/button.tsx";
import { Page, PageHeader } from "../ui/layout.tsx";

const wholeNumber = z.coerce.number().int().optional();

export const loader = pageLoader(({ catalog, param, query }) => {
  const { at, after } = query(z.object({ at: wholeNumber, after: wholeNumber }));
  return resumeSession(catalog, Number(param("id")), { position: at, after });
});

export const action = formAction(
  async (request) => {
    const { catalog, param, form } = request;
    const id = Number(param("id"));
    const {
      intent,
      position,
      batch = 0,
    } = form(
      z.object({ intent: z.enum(["decide", "undo", "finish"]), position: wholeNumber, batch: wholeNumber }),
    );
    const page = `/cleanup/reviews/${id}`;
    if (intent === "finish") return finishSession(catalog, id).then(() => redirect(page));
    if (intent === "decide")
      return decideFromForm(request, id).then(() => redirect(`${page}?after=${position ?? 0}`));
    const { names } = await undoDecision(catalog, batch);
    return redirect(
      `${page}?at=${readSession(catalog, id).agenda.find(({ name }) => name === names[0])?.position ?? 1}`,
    );
  },
  { role: "steward" },
);

// Also after a refusal, so that the card shows the decision that someone else has just made.
export const shouldRevalidate: ShouldRevalidateFunction = () => true;

export const meta: MetaFunction<typeof loader> = ({ data, matches }) => pageTitle(matches, data?.title);

export default function ReviewSession() {
  const session = useLoaderData<typeof loader>();
  const { title, agenda, current, closedAt, undoable, decided, left, currency } = session;
  const drops = tally(agenda, "drop");
  const elsewhere = tally(agenda, "elsewhere").items.length;
  const progress = [
    `${decided} of ${agenda.length} decided`,
    elsewhere > 0 && `${elsewhere} elsewhere`,
    left > 0 && `${left} left`,
    `${drops.items.length} to drop, ${formatMoney(drops.cost, currency)} a month`,
  ];
  const isBusy = useNavigation().state !== "idle";
  useKeyShortcuts();

  const controls = (
    <Form method="post" className="flex gap-2">
      <input type="hidden" name="batch" value={undoable ?? 0} />
      <Button type="submit" name="intent" value="undo" aria-keyshortcuts="u" disabled={!undoable || isBusy}>
        Undo <Key>U</Key>
      </Button>
      <Button
        type="submit"
        name="intent"
        value="finish"
        variant={current ? "secondary" : "primary"}
        disabled={isBusy}
      >
        Finish and tell people
      </Button>
    </Form>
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
      <FormError result={useActionData()} />
      {current ? (
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_18rem]">
          <SessionCard session={session} item={current} />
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
