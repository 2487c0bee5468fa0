// What every page shares: it shows the one control that its URL names, and Save prints the library's own value.
export const controlName = new URLSearchParams(location.search).get('control');

let value = null;
export function keep(next) {
  value = next ?? null;
}

document.querySelector('#save').addEventListener('click', () => {
  document.querySelector('.saved').textContent = JSON.stringify(value);
});

export const root = document.querySelector('#root');

export const CITIES = ['Bergen', 'Lisbon', 'London', 'Londonderry', 'Oslo', 'Paris'];
export const ROOMS = Array.from({ length: 200 }, (_, index) => `Room ${index + 1}`);
export const SIZES = ['Small', 'Medium', 'Large'];
export const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
export const REGIONS = [
  { label: 'Norway', value: 'no', children: optionsOf(['Bergen', 'Oslo']) },
  { label: 'France', value: 'fr', children: optionsOf(['Lyon', 'Paris']) },
];
