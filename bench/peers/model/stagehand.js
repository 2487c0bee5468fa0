import { actionsOf, sentenceOf } from '../site/order.js';

/** Finds the action's control in the accessibility tree. */
export function answerStagehand({ last }) {
  const wanted = actionsOf().find((action) => last.includes(`action: ${sentenceOf(action)}.`));
  const elementId = wanted && new RegExp(`\\[(\\d+-\\d+)\\] ${wanted.role}: ${wanted.name}`).exec(last)?.[1];
  if (!elementId) throw new Error(`No control is in this prompt:\n${last}`);
  const how =
    wanted.role === 'textbox'
      ? { method: 'fill', arguments: [wanted.value] }
      : { method: 'click', arguments: [] };
  return {
    purpose: 'find',
    reply: { action: { elementId, description: wanted.name, ...how }, twoStep: false },
  };
}
