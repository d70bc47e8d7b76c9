import { asSeenBy, describeTeam, hiddenDatasets, membersOf, teamOfServiceAccount } from "#catalog/access";
import type { Owner } from "#catalog/model/asset.ts";
import { type Caller, GUEST } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { callerBehind, type DeliveryRoute } from "./reach.ts";

export interface Destination<Item> {
  route: DeliveryRoute | "inbox";
  recipient: string;
  items: Set<Item>;
  datasetIds: Set<number>;
  /** Nothing may be sent. It is still recorded, so that stewards see who was not notified. */
  withheld: boolean;
}

interface Entry<Item> {
  item: Item;
  datasetIds: number[];
}

function remembering<T>(find: (name: string) => T): (name: string) => T {
  const found = new Map<string, T>();
  return (name) => {
    if (!found.has(name)) found.set(name, find(name));
    return found.get(name) as T;
  };
}

/** Works out which inboxes, mailboxes and channels get which items of one notice. */
export class Audience<Item> {
  private readonly found = new Map<string, Destination<Item>>();
  private readonly hiddenFromGuests: ReadonlySet<number>;
  private readonly members = remembering((team) => membersOf(this.catalog, team));
  private readonly person = remembering((email) => {
    const reader: Caller = callerBehind(this.catalog, "person", email);
    return {
      hidden: hiddenDatasets(asSeenBy(this.catalog, reader)),
      team: teamOfServiceAccount(this.catalog, email),
    };
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly notice: { personal?: boolean; except?: string },
  ) {
    this.hiddenFromGuests = hiddenDatasets(asSeenBy(catalog, GUEST));
  }

  add(item: Item, datasetIds: number[], recipients: Pick<Owner, "name" | "type">[]): void {
    const entry = { item, datasetIds };
    const isShareable = !this.notice.personal && !datasetIds.some((id) => this.hiddenFromGuests.has(id));
    for (const { name, teams } of this.catalog.settings.notifications.channels)
      if (isShareable && !teams) this.put("channel", name, entry);

    for (const recipient of recipients) {
      const name = recipient.name.toLowerCase();
      const team = recipient.type === "team" ? name : this.person(name).team;
      if (team) this.addTeam(team, entry, isShareable);
      else this.addPerson(name, entry, true);
    }
  }

  /** Someone who gets part of a digest counts as reached, even if other items were withheld. */
  destinations(): Destination<Item>[] {
    return [...this.found.values()].filter(
      ({ withheld, route, recipient }) => !withheld || !this.found.has(keyOf(route, recipient, false)),
    );
  }

  /** Members are spared their own e-mail where the team's mailbox gets it. */
  private addTeam(team: string, entry: Entry<Item>, isShareable: boolean): void {
    const { email, channels } = this.catalog.settings.notifications;
    const members = this.members(team);
    const ownChannels = isShareable ? channels.filter(({ teams }) => teams?.includes(team)) : [];
    const hasMailbox = describeTeam(this.catalog, team).email !== null;
    const isChatOnly = ownChannels.length > 0 && !email;
    const usesMailbox = isShareable && hasMailbox && !isChatOnly;

    for (const { name } of ownChannels) this.put("channel", name, entry);
    for (const member of members) this.addPerson(member.email, entry, !usesMailbox && !isChatOnly);
    if (usesMailbox) this.put("team", team, entry);
    else if (members.length + ownChannels.length === 0) this.put("team", team, entry, hasMailbox);
  }

  private addPerson(email: string, entry: Entry<Item>, byMail: boolean): void {
    if (email === this.notice.except) return;
    const { hidden } = this.person(email);
    const withheld = entry.datasetIds.some((id) => hidden.has(id));
    if (!withheld) this.put("inbox", email, entry);
    // The local administrator, an unnamed employee and tokens have an inbox but no address.
    const hasAddress = !/^(administrator$|employee$|token:)/.test(email);
    if (byMail && hasAddress) this.put("person", email, entry, withheld);
  }

  private put(route: DeliveryRoute | "inbox", recipient: string, entry: Entry<Item>, withheld = false): void {
    const key = keyOf(route, recipient, withheld);
    const destination = this.found.get(key) ?? {
      route,
      recipient,
      withheld,
      items: new Set(),
      datasetIds: new Set(),
    };
    destination.items.add(entry.item);
    for (const id of entry.datasetIds) destination.datasetIds.add(id);
    this.found.set(key, destination);
  }
}

const keyOf = (route: string, recipient: string, withheld: boolean) => `${route} ${withheld} ${recipient}`;
