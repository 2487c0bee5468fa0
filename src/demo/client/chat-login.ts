import { attempt, find, post } from './helpers.js';

find('#look-alike-login').addEventListener('click', () =>
  attempt(async () => {
    localStorage.setItem('userToken', await post<string>('chat/login'));
    location.assign('/a/chat');
  }),
);
