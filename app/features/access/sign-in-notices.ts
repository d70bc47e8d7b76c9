/** The address carries only the key, so that nobody can put their own words on the sign-in page. */
export const SIGN_IN_NOTICES = {
  "signed-out": "You are signed out.",
  "old-link": "That link is no longer valid. Each start of Helios prints a new one.",
  expired: "The sign-in took too long, or this browser does not keep cookies.",
  failed: "The sign-in was cancelled or did not succeed. An administrator will find the cause in the log.",
  unreachable: "Helios cannot reach the sign-in provider. An administrator will find the cause in the log.",
  "no-email": "The sign-in provider gave no e-mail address for that account.",
  unverified: "The sign-in provider does not say that your e-mail address is verified.",
  "other-domain": "That account is not one of this company's. Sign in with your work account.",
  deactivated: "An administrator has deactivated your account.",
  unconfirmed:
    "Your address may have been someone else's before. The administrators have been asked to confirm your account.",
};

export type SignInNotice = keyof typeof SIGN_IN_NOTICES;
