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
  endpoint("get", "/assets/{name}/follow", {
    summary: "Whether the caller follows an asset, and how many do",
    handle: ({ catalog, params }) => followState(catalog, resolveAsset(catalog, params.name)),
  }),
  endpoint("put", "/assets/{name}/follow", {
    summary: "Follow an asset, or a dataset with all that it holds",
    handle: ({ catalog, params }) => setFollowing(catalog, params.name, true),
  }),
  endpoint("delete", "/assets/{name}/follow", {
    summary: "Stop following an asset",
    handle: ({ catalog, params }) => setFollowing(catalog, params.name, false),
  }),
  endpoint("get", "/following", {
    summary: "What the caller follows",
    query: paging,
    handle: ({ catalog, query }) => listFollowed(catalog, query),
  }),
  endpoint("get", "/inbox", {
    summary: "The caller's notifications, newest first",
    query: paging,
    handle: ({ catalog, query }) => ({ unread: countUnread(catalog), ...readInbox(catalog, query) }),
  }),
  endpoint("post", "/inbox/read", {
    summary: "Mark one notification as read, or all up to one",
    body: readChoice,
    handle: ({ catalog, body }) => markRead(catalog, body),
  }),
  endpoint("get", "/deliveries", {
    summary: "Who could not be reached lately, and why",
    query: paging,
    handle: ({ catalog, query }) => ({
      ...listUnreached(catalog, query),
      routes: describeRoutes(catalog),
    }),
  }),
  endpoint("post", "/deliveries/retry", {
    summary: "Send failed notifications again, to one recipient or all",
    body: z.strictObject({ recipient: z.string().optional() }),
    handle: ({ catalog, body }) => retryFailed(catalog, body.recipient),
  }),
];
