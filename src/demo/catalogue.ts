export interface Product {
  id: string;
  name: string;
  chinese: string;
  category: string;
  cents: number;
  stock: number;
  origin: string;
}

const ROWS = [
  ['dragon-well', 'Dragon Well green tea', '龙井', 'Tea', 1850, 24, 'Hangzhou'],
  ['jasmine-pearl', 'Jasmine Pearl green tea', '茉莉龙珠', 'Tea', 1400, 31, 'Fuzhou'],
  ['iron-goddess', 'Iron Goddess oolong', '铁观音', 'Tea', 2200, 12, 'Anxi'],
  ['big-red-robe', 'Big Red Robe oolong', '大红袍', 'Tea', 3600, 0, 'Wuyi Mountains'],
  ['clay-teapot', 'Clay teapot', '紫砂壶', 'Teaware', 8900, 5, 'Yixing'],
  ['porcelain-gaiwan', 'Porcelain gaiwan', '盖碗', 'Teaware', 2750, 18, 'Jingdezhen'],
  ['celadon-cups', 'Celadon cups', '青瓷杯', 'Teaware', 3200, 9, 'Longquan'],
  ['rosewood-table', 'Rosewood tea table', '茶桌', 'Furniture', 129_900, 2, 'Dongyang'],
] as const;

export const PRODUCTS: Product[] = ROWS.map(([id, name, chinese, category, cents, stock, origin]) => ({
  id,
  name,
  chinese,
  category,
  cents,
  stock,
  origin,
}));
