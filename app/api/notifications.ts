import { z } from "zod";
import { resolveAsset } from "#catalog/access";
import {
  countUnread,
  describeRoutes,
  followState,
  listFollowed,
  listUnreached,
  markRead,
  readChoice,
  readInbox,
  retryFailed,
  setFollowing,
} from "#catalog/notifications";
import { endpoint, nextCursor, pageOf, paging } from "./endpoint.ts";

export const notificationEndpoints = [
  endpoint({
    method: "get",
    path: "/assets/{name}/follow",
    summary: "Whether the caller follows an asset, and how many do",
    handle: ({ catalog, caller, params }) =>
      followState(catalog, caller, resolveAsset(catalog, caller, params.name)),
  }),
  endpoint({
    method: "put",
    path: "/assets/{name}/follow",
    summary: "Follow an asset, or a dataset with all that it holds",
    handle: ({ catalog, caller, params }) => setFollowing(catalog, caller, params.name, true),
  }),
  endpoint({
    method: "delete",
    path: "/assets/{name}/follow",
    summary: "Stop following an asset",
    handle: ({ catalog, caller, params }) => setFollowing(catalog, caller, params.name, false),
  }),
  endpoint({
    method: "get",
    path: "/following",
    summary: "What the caller follows",
    query: paging,
    handle: ({ catalog, caller, query }) => pageOf(query, (range) => listFollowed(catalog, caller, range)),
  }),
  endpoint({
    method: "get",
    path: "/inbox",
    summary: "The caller's notifications, newest first",
    query: paging,
    handle({ catalog, caller, query: { limit, cursor } }) {
      const items = readInbox(catalog, caller, { before: cursor, limit });
      return { unread: countUnread(catalog, caller), items, next: nextCursor(items, limit) };
    },
  }),
  endpoint({
    method: "post",
    path: "/inbox/read",
    summary: "Mark one notification as read, or all up to one",
    body: readChoice,
    handle: ({ catalog, caller, body }) => markRead(catalog, caller, body),
  }),
  endpoint({
    method: "get",
    path: "/deliveries",
    summary: "Who could not be reached lately, and why",
    query: paging,
    handle: ({ catalog, caller, query }) => ({
      ...pageOf(query, (range) => listUnreached(catalog, caller, range)),
      routes: describeRoutes(catalog, caller),
    }),
  }),
  endpoint({
    method: "post",
    path: "/deliveries/retry",
    summary: "Send failed notifications again, to one recipient or all",
    body: z.strictObject({ recipient: z.string().optional() }),
    handle: ({ catalog, caller, body }) => retryFailed(catalog, caller, body.recipient),
  }),
];
