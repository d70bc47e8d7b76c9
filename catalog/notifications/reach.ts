import {
  callerFor,
  describePerson,
  describeTeam,
  hiddenDatasets,
  isServiceAccount,
  textGuard,
  type VisibleCatalog,
} from "#catalog/access";
import { ADMINISTRATOR, type Caller, GUEST } from "#catalog/model/caller.ts";
import { domainOf, emailAddress } from "#catalog/model/settings/access.ts";
import type { Catalog } from "#catalog/store";
import type { Line, Message, NotedLine, StoredMessage } from "./message.ts";

/** A person's own mailbox, a team's shared one, or a chat channel or webhook. */
export type DeliveryRoute = "person" | "team" | "channel";

/** Anyone may be reading a shared mailbox or channel, so it gets only what a guest may see. */
export function callerBehind(catalog: Catalog, route: DeliveryRoute, recipient: string): Caller {
  if (route !== "person") return GUEST;
  return recipient === ADMINISTRATOR.id ? ADMINISTRATOR : callerFor(catalog, recipient);
}

export function maySeeAll(catalog: VisibleCatalog, datasetIds: number[]): boolean {
  const hidden = hiddenDatasets(catalog);
  return !datasetIds.some((id) => hidden.has(id));
}

/** A message's details, especially people's own notes, may name restricted assets other than its subject. */
export function redactorFor(catalog: VisibleCatalog): (message: StoredMessage) => Message {
  const namesHidden = textGuard(catalog);
  function censor({ text, note, ...line }: NotedLine): Line {
    const shown = [text, note].map((words) =>
      words && namesHidden(words) ? "The details name restricted data." : words,
    );
    return { ...line, text: [...new Set(shown)].filter(Boolean).join(" ") || undefined };
  }
  return ({ items, more, ...line }) => ({ ...censor(line), items: items.map(censor), more });
}

export function withheldFrom(route: DeliveryRoute): string {
  return route === "person"
    ? "It is about data that they may not see."
    : "It is personal or about restricted data, and others may read this mailbox or channel.";
}

/** Why nothing can be sent by this route, if so. Checked on queueing, and again before each attempt. */
export function whyUndeliverable(
  catalog: Catalog,
  route: DeliveryRoute,
  recipient: string,
): string | undefined {
  const { demo, notifications } = catalog.settings;
  if (demo) return "The demo sends nothing.";
  if (route === "channel") {
    const isConfigured = notifications.channels.some(({ name }) => name === recipient);
    return isConfigured ? undefined : "The channel is no longer configured.";
  }
  if (route === "team" && !describeTeam(catalog, recipient).email)
    return "The team has no members, address or channel to send it to.";
  if (route === "person" && isServiceAccount(catalog, recipient))
    return "This service account is not mapped to a team.";
  if (!notifications.email) return "E-mail is not configured.";
  return route === "person" ? whyUndeliverableToPerson(catalog, recipient, notifications.email) : undefined;
}

/** Addresses also come from labels and job logs, and may be those of people outside the company. */
function whyUndeliverableToPerson(
  catalog: Catalog,
  address: string,
  email: { from: string; domains: string[] },
) {
  if (!emailAddress.safeParse(address).success) return "This is not an e-mail address.";
  const { known, deactivated } = describePerson(catalog, address);
  if (deactivated) return "They are deactivated.";
  const isInside = [domainOf(email.from), ...email.domains].includes(domainOf(address));
  return known || isInside ? undefined : "Their domain is not among notifications.email.domains.";
}
