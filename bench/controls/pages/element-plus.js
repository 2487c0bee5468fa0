import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, ref, watchEffect } from 'vue/dist/vue.esm-bundler.js';
import { CITIES, controlName, keep, optionsOf, REGIONS, ROOMS, root, SIZES } from './form.js';

const options = '<el-option v-for="city in CITIES" :key="city" :label="city" :value="city" />';

/** Each is `[label, first value, template]`. */
const CONTROLS = {
  text: ['Name', 'Old', '<el-input v-model="value" clearable />'],
  number: ['Guests', 1, '<el-input-number v-model="value" :min="1" :max="10" />'],
  select: ['City', '', `<el-select v-model="value" placeholder="Select">${options}</el-select>`],
  'filter-select': ['City', 'Oslo', `<el-select v-model="value" filterable>${options}</el-select>`],
  'multi-select': ['Cities', ['Bergen'], `<el-select v-model="value" multiple>${options}</el-select>`],
  'long-select': ['Room', '', '<el-select-v2 v-model="value" :options="optionsOf(ROOMS)" />'],
  autocomplete: ['City', '', '<el-autocomplete v-model="value" :fetch-suggestions="suggest" />'],
  cascader: ['Region', [], '<el-cascader v-model="value" :options="REGIONS" />'],
  checkbox: ['', false, '<el-checkbox v-model="value" label="Send a receipt" />'],
  switch: ['Instant delivery', false, '<el-switch v-model="value" />'],
  radio: [
    'Size',
    'Small',
    '<el-radio-group v-model="value"><el-radio v-for="size in SIZES" :value="size">{{ size }}</el-radio></el-radio-group>',
  ],
  slider: ['Volume', 30, '<el-slider v-model="value" />'],
  rating: ['Service', 0, '<el-rate v-model="value" />'],
  date: [
    'Arrival',
    '',
    '<el-date-picker v-model="value" placeholder="Pick a day" value-format="YYYY-MM-DD" />',
  ],
  'date-time': [
    'Start',
    '',
    '<el-date-picker v-model="value" type="datetime" value-format="YYYY-MM-DD HH:mm" />',
  ],
  time: ['Start', '', '<el-time-picker v-model="value" value-format="HH:mm:ss" />'],
  'time-select': ['Start', '', '<el-time-select v-model="value" start="08:30" step="00:15" end="18:30" />'],
  upload: [
    'Passport',
    null,
    '<el-upload :auto-upload="false" :on-change="(file) => (value = file.name)"><el-button>Click to upload</el-button></el-upload>',
  ],
};

const [label, first, template] = CONTROLS[controlName];
const suggest = (query, give) =>
  give(CITIES.filter((city) => city.startsWith(query)).map((value) => ({ value })));
createApp({
  template: `<el-form label-width="auto"><el-form-item label="${label}">${template}</el-form-item></el-form>`,
  setup() {
    const value = ref(first);
    watchEffect(() => keep(value.value));
    return { value, suggest, optionsOf, CITIES, REGIONS, ROOMS, SIZES };
  },
})
  .use(ElementPlus)
  .mount(root);
