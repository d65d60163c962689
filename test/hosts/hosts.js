// Where each host is installed, and how it starts.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The folders of this one's own packages, and then those of `PATH`. */
const FOLDERS = [here('node_modules/.bin'), ...(process.env.PATH ?? '').split(delimiter)];

const named = (...names) => names.flatMap((name) => FOLDERS.map((folder) => join(folder, name)));

/** What `variable` names if it is set, or else the first of `paths` that exists and `fits`. */
function find(variable, paths, fits = () => true) {
  return (process.env[variable] ? [process.env[variable]] : paths).find((path) => existsSync(path) && fits(path));
}

const isNode24 = (path) => spawnSync(path, ['--version'], { encoding: 'utf8' }).stdout?.startsWith('v24.');

function miniBrowsers() {
  const libraries = existsSync('/usr/lib') ? readdirSync('/usr/lib').map((name) => join('/usr/lib', name)) : [];
  return ['/usr/libexec', ...libraries].flatMap((folder) =>
    ['webkit2gtk-4.1', 'webkit2gtk-4.0', 'webkitgtk-6.0'].map((name) => join(folder, name, 'MiniBrowser')),
  );
}

/** Firefox opens no page of its own, and asks no server for anything. */
const FIREFOX_PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.topsites.contile.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.forceResolve': '127.0.0.1',
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
};

const FROM_NPM = 'Run `npm ci --prefix test/hosts`';

/**
 * `find()` gives a host's program, or undefined, and `remedy` then says how to get it. `command(program, target, folder)`
 * gives the command that opens a URL in a browser, or runs a module elsewhere. `folder` is empty, and is for its profile.
 */
export const HOSTS = [
  {
    name: 'node',
    find: () => process.execPath,
    command: (program, file) => [program, file],
  },
  {
    name: 'node24',
    find: () => find('NODE24', [here('../../.build/node24/bin/node'), ...named('node')], isNode24),
    remedy: 'Run `micromamba create -y -p .build/node24 -c conda-forge nodejs=24`, or set NODE24 to the path of one',
    command: (program, file) => [program, file],
  },
  {
    name: 'bun',
    find: () => find('BUN', named('bun')),
    remedy: `${FROM_NPM}, or set BUN`,
    env: { DO_NOT_TRACK: '1' },
    command: (program, file) => [program, '--no-install', file],
  },
  {
    name: 'deno',
    find: () => find('DENO', named('deno')),
    remedy: `${FROM_NPM}, or set DENO`,
    env: { DENO_NO_UPDATE_CHECK: '1' },
    command: (program, file) => [program, 'run', '--no-config', '--allow-read', '--allow-env', file],
  },
  {
    name: 'chromium',
    browser: true,
    find: () => find('CHROMIUM', named('chromium', 'chromium-browser', 'google-chrome')),
    remedy: 'Run `apt-get install chromium`, or set CHROMIUM',
    command: (program, url, folder) => [
      program,
      ...['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
      ...['--disable-background-networking', '--disable-component-update', `--user-data-dir=${folder}`],
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      // Chromium cannot start its sandbox as root.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      url,
    ],
  },
  {
    name: 'firefox',
    browser: true,
    find: () => find('FIREFOX', named('firefox-esr', 'firefox')),
    remedy: 'Run `apt-get install firefox-esr`, or set FIREFOX',
    env: { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', MOZ_CRASHREPORTER_DISABLE: '1' },
    command(program, url, folder) {
      const line = ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`;
      writeFileSync(join(folder, 'user.js'), Object.entries(FIREFOX_PREFERENCES).map(line).join(''));
      return [program, '--headless', '--no-remote', '--profile', folder, url];
    },
  },
  {
    name: 'webkit',
    browser: true,
    find: () => (named('xvfb-run').some(existsSync) ? find('WEBKIT', miniBrowsers()) : undefined),
    remedy:
      'Run `apt-get install webkit2gtk-driver xvfb xauth libgl1-mesa-dri libegl1 libgles2`. WEBKIT can name a MiniBrowser',
    command: (program, url) => ['xvfb-run', '--auto-servernum', program, url],
  },
];
