import { createApp, ref, watchEffect } from 'vue/dist/vue.esm-bundler.js';
import { createVuetify } from 'vuetify';
import * as components from 'vuetify/components';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import 'vuetify/styles';
import { CITIES, controlName, keep, ROOMS, root, SIZES } from './form.js';

const each = (tag) => `<${tag} v-for="size in SIZES" :value="size">{{ size }}</${tag}>`;

/** Each is `[first value, template, value => what Save prints]`. */
const CONTROLS = {
  text: ['Old', '<v-text-field v-model="value" label="Name" clearable />'],
  multiline: ['', '<v-textarea v-model="value" label="Notes" auto-grow />'],
  number: [1, '<v-number-input v-model="value" label="Guests" :max="10" />'],
  code: ['', '<p>Code</p><v-otp-input v-model="value" />'],
  select: [null, '<v-select v-model="value" label="City" :items="CITIES" />'],
  'long-select': [null, '<v-select v-model="value" label="Room" :items="ROOMS" />'],
  'multi-select': [['Bergen'], '<v-select v-model="value" label="Cities" :items="CITIES" multiple chips />'],
  autocomplete: ['Oslo', '<v-autocomplete v-model="value" label="City" :items="CITIES" />'],
  'typed-autocomplete': [null, '<v-autocomplete v-model="value" label="City" :items="CITIES" />'],
  combobox: [null, '<v-combobox v-model="value" label="City" :items="CITIES" />'],
  checkbox: [false, '<v-checkbox v-model="value" label="I agree" />'],
  switch: [true, '<v-switch v-model="value" label="Alerts" />'],
  radio: [
    'Small',
    '<v-radio-group v-model="value" label="Size"><v-radio v-for="size in SIZES" :label="size" :value="size" /></v-radio-group>',
  ],
  'toggle-button': ['Small', `<v-btn-toggle v-model="value">${each('v-btn')}</v-btn-toggle>`],
  slider: [30, '<v-slider v-model="value" label="Volume" step="1" />'],
  rating: [2, '<p>Service</p><v-rating v-model="value" />'],
  date: [null, '<v-date-input v-model="value" label="Arrival" />', (date) => date?.toLocaleDateString('sv')],
  upload: [null, '<v-file-input v-model="value" label="Passport" />', (file) => file?.name],
};

const [first, template, plain = (value) => value] = CONTROLS[controlName];
createApp({
  template,
  setup() {
    const value = ref(first);
    watchEffect(() => keep(plain(value.value)));
    return { value, CITIES, ROOMS, SIZES };
  },
})
  .use(createVuetify({ components, icons: { defaultSet: 'mdi', aliases, sets: { mdi } } }))
  .mount(root);
