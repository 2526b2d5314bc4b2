/** Features that call home, or that would load a page without the tab's asking. */
const unwanted = [
  ...[
    'AutofillServerCommunication',
    'OptimizationHints',
    'OptimizationGuideModelDownloading',
    'Translate',
    'MediaRouter',
  ],
  ...['NetworkTimeServiceQuerying', 'CertificateTransparencyComponentUpdater', 'PasswordLeakDetection', 'AimEnabled'],
  ...[
    'Prerender2',
    'BackForwardCache',
    'HttpsUpgrades',
    'HttpsFirstBalancedModeAutoEnable',
    'WebRtcHideLocalIpsWithMdns',
  ],
  // These two delay a page's tasks, or drop input, until it has next been drawn.
  ...['DeferRendererTasksAfterInput', 'PaintHolding'],
  // Each window would start renderers for an address bar that nobody uses.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'InitialWebUI', 'PreloadTopChromeWebUI'],
  // It builds a new frame and compositor for each page of the same site.
  'RenderDocument',
];

/** With these, a Chromium has no way out but the proxy at `port`. */
export function fencedFlags(port: number): string[] {
  return [
    `--proxy-server=http://127.0.0.1:${port}`,
    // Loopback would otherwise go around the proxy.
    '--proxy-bypass-list=<-loopback>',
    // The proxy resolves names. A look-up of Chromium's own would carry a name out.
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--disable-quic',
    `--disable-features=${unwanted.join()}`,
    ...[
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-domain-reliability',
      '--disable-sync',
    ],
    ...[
      '--no-pings',
      '--no-first-run',
      '--disable-breakpad',
      '--deny-permission-prompts',
      '--disable-smooth-scrolling',
    ],
    // Chromium's own sandbox cannot start as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}
