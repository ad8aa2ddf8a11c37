/** The `user.js` of a Firefox profile that does not call its makers as it starts. */
export const STAY_LOCAL = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);`;
