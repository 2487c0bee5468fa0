export const readItem = async (page) => ({
  name: await page.locator('h1').innerText(),
  price: await page.locator('.price').innerText(),
  about: await page.locator('.about').innerText(),
});
