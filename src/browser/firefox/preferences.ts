// Firefox's settings, on top of those that Playwright makes.

const NO_CALLS_HOME = {
  'app.normandy.enabled': false,
  'app.shield.optoutstudies.enabled': false,
  'app.update.auto': false,
  'app.update.disabledForTesting': true,
  'browser.discovery.enabled': false,
  'browser.newtab.preload': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.safebrowsing.update.enabled': false,
  'browser.topsites.contile.enabled': false,
  'browser.translations.enable': false,
  'captivedetect.canonicalURL': '',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'messaging-system.rsexperimentloader.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.trr.mode': 5,
  // Firefox's own value for "fetch no remote settings". It counts only with the variable below.
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.server': '',
  'toolkit.telemetry.unified': false,
};

export const ENVIRONMENT = { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' };

/** When a kept-alive connection drops, Firefox would send the request again, even a POST, and tell nobody. */
const NO_RESENDS = {
  'network.http.request.max-attempts': 1,
  // These two fall back on a second attempt.
  'network.http.http3.enable': false,
  'security.tls.enable_0rtt_data': false,
};

/** One process for a task's page, in place of one for its blank start and one for each site. */
const FEWER_PROCESSES = {
  'fission.autostart': false,
  'dom.ipc.processPrelaunch.enabled': false,
};

export const PREFERENCES = {
  ...NO_CALLS_HOME,
  ...FEWER_PROCESSES,
  ...NO_RESENDS,
  // Its wavy lines would show the shape of a masked secret.
  'layout.spellcheckDefault': 0,
  // Light, as in the other browsers, whatever the desktop has.
  'layout.css.prefers-color-scheme.content-override': 1,
  // A page that came back from this cache would have no request in the log.
  'browser.sessionhistory.max_total_viewers': 0,
  // A spec's proxy is for all its hosts.
  'network.proxy.allow_hijacking_localhost': true,
};
