// How delimited files are read, whether they are a spec's rows or a download.
import type { Options } from 'csv-parse';

export const DELIMITERS = [',', ';', '\t', '|'];

export const CSV_OPTIONS = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
} satisfies Options;
