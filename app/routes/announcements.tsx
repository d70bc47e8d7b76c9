import { useLoaderData } from "@remix-run/react";
import { Megaphone } from "lucide-react";
import { useState } from "react";
import {
  Badge,
  Button,
  Card,
  EmptyState,
  ErrorLine,
  formatDay,
  Labelled,
  Modal,
  Page,
  PageHeader,
} from "#app/ui/index.ts";
import { loadAnnouncements } from "../features/curation/announcements.server.ts";
import { AnnouncementRow, type ShownAnnouncement } from "../features/curation/announcements.tsx";
import { pageTitle, useIsSteward } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { useApi } from "../use-api.ts";

export const loader = pageLoader(({ catalog }) => ({
  items: loadAnnouncements(catalog, { past: true }),
}));

export const meta = pageTitle("Announcements");

export default function AnnouncementsPage() {
  const { items } = useLoaderData<typeof loader>();
  const isSteward = useIsSteward();
  const [isWriting, setWriting] = useState(false);
  return (
    <Page>
      <PageHeader
        parent={{ to: "/stewardship", label: "Stewardship" }}
        title="Announcements"
        description="News from the stewards, shown on the landing page."
        actions={
          isSteward && (
            <Button variant="primary" onClick={() => setWriting(true)}>
              New announcement
            </Button>
          )
        }
      />
      {isWriting && <NewAnnouncement onClose={() => setWriting(false)} />}
      <Card flush>
        <div className="divide-y">
          {items.map((item) => (
            <AnnouncementRow key={item.id} item={item}>
              {isSteward && <AnnouncementStatus item={item} />}
            </AnnouncementRow>
          ))}
        </div>
        {items.length === 0 && (
          <EmptyState icon={Megaphone} title="Nothing is announced">
            Stewards use this for migrations, outages and new data that everyone should know of.
          </EmptyState>
        )}
      </Card>
    </Page>
  );
}

function AnnouncementStatus({
  item: { id, until, expired, withdrawnAt, warning },
}: {
  item: ShownAnnouncement;
}) {
  const { send, busy, error } = useApi();
  if (expired) return <Badge>Ended on {formatDay(until)}</Badge>;
  return (
    <div className="flex flex-wrap items-center gap-2">
      {withdrawnAt ? <Badge>Withdrawn</Badge> : <Badge tone="good">Shows until {formatDay(until)}</Badge>}
      <Button
        small
        variant="quiet"
        disabled={busy}
        onClick={() => send("PATCH", `/announcements/${id}`, { withdrawn: !withdrawnAt })}
      >
        {withdrawnAt ? "Put back" : "Withdraw"}
      </Button>
      {warning && <p className="wrap-anywhere w-full text-warn text-xs">{warning}</p>}
      <ErrorLine error={error} />
    </div>
  );
}

function NewAnnouncement({ onClose }: { onClose(): void }) {
  const { send, busy, error } = useApi();
  async function publish(form: FormData) {
    const { title, body, until } = Object.fromEntries(form);
    const announcement = { title, body, until: until || undefined, important: form.has("important") };
    if ((await send("POST", "/announcements", announcement)).ok) onClose();
  }
  return (
    <Modal
      title="New announcement"
      submit="Announce"
      {...{ busy, error }}
      onSubmit={publish}
      onCancel={onClose}
    >
      <Labelled label="Title">
        <input name="title" required maxLength={200} className="field" />
      </Labelled>
      <Labelled label="Text" note="(Markdown)">
        <textarea name="body" rows={4} maxLength={5000} className="field" />
      </Labelled>
      <Labelled label="Show until" note="(two weeks if empty)">
        <input name="until" type="date" className="field w-fit" />
      </Labelled>
      <label className="flex items-center gap-2 py-1 text-[13px]">
        <input name="important" type="checkbox" /> Important: show it first, as a warning
      </label>
    </Modal>
  );
}
