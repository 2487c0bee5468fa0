// Where a provider's requests go, and how the key is sent.
import type { ModelSettings } from '../core/settings.js';

const DEFAULT_BASE_URL = 'https://api.openai.com/v1';
const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;
const AZURE_DEPLOYMENT = /\/openai\/deployments\/[^/]+$/;
/** A deployment's address needs one. This is the first stable version with JSON schemas. */
const AZURE_API_VERSION = '2024-10-21';
/** A token from Microsoft Entra, which Azure takes only as a bearer. */
const JWT = /^eyJ[\w-]*\.[\w-]+\.[\w-]+$/;

/** People paste a base, a whole chat address, or Azure's with its query. */
export function addressOf(
  { baseUrl = DEFAULT_BASE_URL, apiKey }: Pick<ModelSettings, 'baseUrl' | 'apiKey'>,
  route: 'chat/completions' | 'models',
): { url: URL; headers: Record<string, string> } {
  const url = new URL(baseUrl);
  let base = url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  if (AZURE_HOST.test(url.hostname) && /^(\/openai)?$/.test(base)) {
    base = '/openai/v1';
    url.searchParams.delete('api-version');
  }
  const isDeployment = AZURE_DEPLOYMENT.test(base);
  if (isDeployment && !url.searchParams.has('api-version'))
    url.searchParams.set('api-version', AZURE_API_VERSION);
  url.pathname = `${base}/${route}`;
  if (!apiKey) return { url, headers: {} };
  return {
    url,
    headers:
      isDeployment && !JWT.test(apiKey) ? { 'api-key': apiKey } : { authorization: `Bearer ${apiKey}` },
  };
}
