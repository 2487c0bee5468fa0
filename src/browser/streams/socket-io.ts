// A Socket.IO connection starts as a series of polls, and moves to a WebSocket when it can. It is one stream.
import type { Feed } from '../../injected/activity/streams.js';

/** Separates the packets in one poll's response. */
const SEPARATOR = '\u001e';

function sessionOf({ url, method }: Feed): string | undefined {
  const query = URL.canParse(url) ? new URL(url).searchParams : undefined;
  return (method !== 'POST' && query?.has('EIO') && query.get('sid')) || undefined;
}

/** Writes a poll's packets as the page script writes a socket's messages. */
function piecesOf({ kind, pieces, endedAt }: Feed): Feed['pieces'] {
  if (kind === 'socket') return pieces;
  const last = pieces.at(-1);
  if (!last || endedAt === undefined) return [];
  const packets = pieces
    .map(({ text }) => text)
    .join('')
    .split(SEPARATOR);
  return [{ ...last, text: packets.map((packet) => `event: message\ndata: ${packet}\n\n`).join('') }];
}

function joined(latest: Feed, feeds: Feed[]): Feed {
  // A WebSocket that never carried anything was refused, and the polls went on in its place.
  const carriers = feeds.filter(({ kind, pieces }) => kind !== 'socket' || pieces.length > 0);
  const socket = carriers.find(({ kind }) => kind === 'socket');
  const closed = socket ?? carriers.find(({ fault }) => fault);
  return {
    ...latest,
    kind: 'socket',
    method: 'SOCKET',
    isStream: false,
    state: closed?.state ?? 'open',
    endedAt: closed?.endedAt,
    fault: closed?.fault,
    pieces: feeds.flatMap(piecesOf).sort((a, b) => a.serial - b.serial),
  };
}

/** The feeds, with those of each Socket.IO connection made into one, which has the id of the latest. */
export function joinSessions(feeds: Feed[]): Feed[] {
  const sessions = feeds.map(sessionOf);
  return feeds.flatMap((feed, index) => {
    const session = sessions[index];
    if (!session) return feed;
    if (sessions.lastIndexOf(session) !== index) return [];
    return joined(
      feed,
      feeds.filter((_, other) => sessions[other] === session),
    );
  });
}
