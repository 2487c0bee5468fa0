// A family is one application in several versions. Each target's selector says what the right element is in all of them.
import * as django from './families/django.js';
import * as mediawiki from './families/mediawiki.js';
import * as todomvc from './families/todomvc.js';

export const FAMILIES = { mediawiki, todomvc, django };

export function actionOf(target) {
  const [[verb, selector]] = Object.entries(target);
  return { verb, selector, value: verb === 'fill' ? 'abc' : target.with };
}
