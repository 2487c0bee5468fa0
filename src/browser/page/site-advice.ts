// Names the setting that opens a guarded site.

export const ASKS_FOR_PASSWORD =
  "The site asks for a name and password. Set them in `browser.httpCredentials`, with an `origin` if the site is not one of the spec's own. If they are set, the site refused them.";

/** In the words of Chromium, Firefox, WebKit, Node and common servers. The first that matches wins. */
const ADVICE: [RegExp, string][] = [
  [/ERR_INVALID_AUTH_CREDENTIALS/, ASKS_FOR_PASSWORD],
  [
    /Unsupported TLS certificate|Unsupported PKCS12/,
    'The pfx file in `browser.clientCertificates` uses an old cipher. Export it again with AES-256.',
  ],
  [
    /Failed to load client certificate|mac verify failure|bad decrypt/,
    'Check the files and the `passphrase` in `browser.clientCertificates`.',
  ],
  [
    /SSL_CLIENT_AUTH|SSL_ERROR_(RX_CERTIFICATE_REQUIRED|BAD_CERT|UNKNOWN_CA)_ALERT|alert (certificate required|bad certificate|unknown ca)|No required SSL certificate/i,
    'The site asks for a client certificate, and got none that it accepts. Set one for its origin in `browser.clientCertificates`.',
  ],
  [
    /ERR_CERT_|SEC_ERROR_|SSL_ERROR_BAD_CERT_DOMAIN|MOZILLA_PKIX_ERROR|Unacceptable TLS certificate|self.signed certificate|unable to (verify the first|get local issuer) certificate|certificate has expired|certificate's altnames/i,
    "The site's certificate is not trusted. If it is your own test site, set `browser.ignoreHTTPSErrors: true`.",
  ],
  [
    /ERR_(SOCKET_NOT_CONNECTED|CONNECTION_(RESET|CLOSED)|EMPTY_RESPONSE) at https:/,
    'The site hung up. If it wants a client certificate, set one in `browser.clientCertificates`.',
  ],
];

export function adviceFor(failure: string): string | undefined {
  return ADVICE.find(([words]) => words.test(failure))?.[1];
}

export function withAdvice(message: string, failure: string, advice = adviceFor(failure)): string {
  return advice ? `${message} ${advice}` : message;
}
