// How long taskrun waits for a model, and for a web search.

/** For one reply, unless the settings give a timeout. Local models are slow. */
export const MODEL_TIMEOUT_MS = 120_000;
/** The pause before a failed call is tried again. Later pauses are longer. */
export const MODEL_FIRST_RETRY_MS = 500;
/** The limit of those pauses. */
export const MODEL_LONGEST_RETRY_MS = 20_000;
/** The pause before a busy search provider is asked again. */
export const SEARCH_RETRY_MS = 1000;
