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
import { endpoint, paging } from "./endpoint.ts";

export const notificationEndpoints = [
  endpoint({
    method: "get",
    path: "/assets/{name}/follow",
    summary: "Whether the caller follows an asset, and how many do",
    handle: ({ catalog, params }) => followState(catalog, resolveAsset(catalog, params.name)),
  }),
  endpoint({
    method: "put",
    path: "/assets/{name}/follow",
    summary: "Follow an asset, or a dataset with all that it holds",
    handle: ({ catalog, params }) => setFollowing(catalog, params.name, true),
  }),
  endpoint({
    method: "delete",
    path: "/assets/{name}/follow",
    summary: "Stop following an asset",
    handle: ({ catalog, params }) => setFollowing(catalog, params.name, false),
  }),
  endpoint({
    method: "get",
    path: "/following",
    summary: "What the caller follows",
    query: paging,
    handle: ({ catalog, query }) => listFollowed(catalog, query),
  }),
  endpoint({
    method: "get",
    path: "/inbox",
    summary: "The caller's notifications, newest first",
    query: paging,
    handle: ({ catalog, query }) => ({ unread: countUnread(catalog), ...readInbox(catalog, query) }),
  }),
  endpoint({
    method: "post",
    path: "/inbox/read",
    summary: "Mark one notification as read, or all up to one",
    body: readChoice,
    handle: ({ catalog, body }) => markRead(catalog, body),
  }),
  endpoint({
    method: "get",
    path: "/deliveries",
    summary: "Who could not be reached lately, and why",
    query: paging,
    handle: ({ catalog, query }) => ({
      ...listUnreached(catalog, query),
      routes: describeRoutes(catalog),
    }),
  }),
  endpoint({
    method: "post",
    path: "/deliveries/retry",
    summary: "Send failed notifications again, to one recipient or all",
    body: z.strictObject({ recipient: z.string().optional() }),
    handle: ({ catalog, body }) => retryFailed(catalog, body.recipient),
  }),
];
