export const isGoogleServiceAccount = (account: string): boolean => account.endsWith(".gserviceaccount.com");
