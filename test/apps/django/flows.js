import { hasOne } from '../harness/records.js';

const DELETION = 3;

export const FLOWS = {
  'add-user': {
    isDone: ({ users }, id) =>
      hasOne(users, { username: `user-${id}`, email: `${id}@example.com`, is_staff: 1 }),
  },
  'add-group': {
    isDone({ groups, grants }, id) {
      const group = groups.find(({ name }) => name === `Managers ${id}`);
      return grants.some((grant) => grant.group_id === group?.id);
    },
  },
  'delete-group': {
    isDone: ({ groups, log }, id) =>
      hasOne(log, { action_flag: DELETION, object_repr: `Interns ${id}` }) &&
      !groups.some(({ name }) => name === `Interns ${id}`),
  },
};
