/** Whether exactly one of the records has these fields. Two would be a job done twice. */
export function hasOne(records, fields) {
  const fits = (record) => Object.entries(fields).every(([key, value]) => record[key] === value);
  return records.filter(fits).length === 1;
}
