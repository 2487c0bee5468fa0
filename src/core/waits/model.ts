// How long taskrun waits for a model, and for a web search.

/** For one reply, unless the settings give a timeout. Local models are slow. */
export const MODEL_TIMEOUT_MS = 120_000;
/** The pause before a failed call is tried again. Later pauses are longer. */
export const MODEL_FIRST_RETRY_MS = 500;
/** The limit of those pauses. */
export const MODEL_LONGEST_RETRY_MS = 20_000;
/** The pause after a rate limit that does not say how long it lasts. It doubles each time. */
export const RATE_LIMIT_FIRST_PAUSE_MS = 1000;
/** The limit of those pauses. */
export const RATE_LIMIT_LONGEST_PAUSE_MS = 20_000;
/** Most limits are per minute. One that outlasts three is for the hour or the day, and is not waited for. */
export const RATE_LIMIT_PATIENCE_MS = 180_000;
/** For a provider's list of models, which only helps. */
export const MODEL_LIST_TIMEOUT_MS = 5000;
/** The pause before a busy search provider is asked again. */
export const SEARCH_RETRY_MS = 1000;
