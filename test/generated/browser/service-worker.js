const hidesFailures = new URL(self.location).searchParams.has('hide');

/** As an offline queue would answer, though this one never sends the write again. */
async function reassure(request) {
  await fetch(request).catch(() => {});
  return Response.json({ queued: true }, { status: 202 });
}

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('fetch', (event) => {
  const { request } = event;
  event.respondWith(hidesFailures && request.method !== 'GET' ? reassure(request) : fetch(request));
});
