// Who is told of what, in the inbox and beyond.

export { announceCrawlChanges } from "./crawl-changes.ts";
export {
  describeRoutes,
  listUnreached,
  pruneNotifications,
  retryFailed,
  UNREACHED_DAYS,
  type Unreached,
} from "./deliveries.ts";
export { type FollowState, followState, listFollowed, ownersAndFollowers, setFollowing } from "./follows.ts";
export { countUnread, type InboxEntry, markRead, readChoice, readInbox } from "./inbox.ts";
export { type Line, type Message, type StoredMessage, shorten } from "./message.ts";
export {
  everyoneWithRole,
  type Notice,
  type NoticeItem,
  notify,
  prepareNotice,
  type Recipient,
} from "./notify.ts";
export {
  callerBehind,
  type DeliveryRoute,
  maySeeAll,
  redactorFor,
  whyUndeliverable,
  withheldFrom,
} from "./reach.ts";
