// The parts of WebDriver BiDi's messages that taskrun reads.

export interface Bytes {
  type: 'string' | 'base64';
  value: string;
}

export interface Header {
  name: string;
  value: Bytes;
}

export interface RequestData {
  /** Its id, which all hops of a redirect share. */
  request: string;
  method: string;
  headers: Header[];
  bodySize: number | null;
  destination: string;
  initiatorType: string | null;
}

export interface EventParams {
  context?: string | null;
  navigation?: string | null;
  url?: string;
  request?: RequestData;
  response?: { status: number; headers: Header[] };
  errorText?: string;
}

/** An event, or the reply to the command with this `id`. */
export interface Message {
  type: 'event' | 'success' | 'error';
  id?: number;
  method?: string;
  params?: EventParams;
  result?: object;
  error?: string;
  message?: string;
}

export interface Command {
  id: number;
  method: string;
  params: {
    features?: Record<string, string | null | undefined>;
    proxy?: { httpProxy?: string; sslProxy?: string };
    headers?: Header[];
  };
}

export function headerOf({ headers }: { headers: Header[] }, wanted: string): string | undefined {
  return headers.find(({ name }) => name.toLowerCase() === wanted)?.value.value;
}
