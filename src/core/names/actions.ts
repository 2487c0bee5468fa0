// What a control's name says that it will do.
import { meaningOf } from './meaning.js';

const ACTIONS: Record<string, string> = {
  commit:
    'save submit apply update confirm ok done send finish accept agree approve yes next 保存 提交 确定 确认',
  abandon:
    'cancel discard close dismiss reset clear back previous reject decline deny no undo skip 取消 放弃 关闭 重置',
  destroy: 'delete erase archive disable deactivate revoke unsubscribe unfollow block 删除',
  spend: 'pay buy purchase checkout 支付 购买',
  publish: 'publish share 发布',
  draft: 'draft preview 草稿 预览',
  edit: 'edit change modify rename 编辑',
  add: 'add create new 添加 新建',
  all: 'all everything 全部',
  login: 'login 登录',
  logout: 'logout 退出',
  register: 'register 注册',
};

/** Those that must never be taken for a name that does not ask for them. */
const GRAVE = ['abandon', 'destroy', 'spend', 'publish', 'draft', 'all', 'logout'];

export function actionsOf(name: string): string[] {
  const meaning = meaningOf(name);
  const says = (word: string) => (/^\w/.test(word) ? meaning.split(' ') : meaning).includes(word);
  return Object.keys(ACTIONS).filter((action) => ACTIONS[action]?.split(' ').some(says));
}

/** Whether a control called `found` plainly does something else than one called `wanted`, whoever says otherwise. */
export function doesOtherwise(wanted: string, found: string): boolean {
  const [asked, offered] = [actionsOf(wanted), actionsOf(found)];
  if (offered.some((action) => GRAVE.includes(action) && !asked.includes(action))) return true;
  const isPlainCommit = (actions: string[]) => actions.join() === 'commit';
  if (asked.length === 0 || offered.length === 0 || asked.some((action) => offered.includes(action)))
    return false;
  // A form's "Create" or "Sign in" may well have become its "Submit".
  return asked.some((action) => GRAVE.includes(action)) || !(isPlainCommit(asked) || isPlainCommit(offered));
}
