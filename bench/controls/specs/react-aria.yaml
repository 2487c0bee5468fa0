text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
search: { do: { fill: Search, with: teapot }, value: teapot }
number: { do: { fill: Price, with: 1234.5 }, value: 1234.5, impossible: { fill: Price, with: 9000 } }
select: { do: { select: City, with: London }, value: London }
combobox: { do: { select: City, with: London }, value: London, impossible: { fill: City, with: Rome } }
listbox: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
checkbox: { do: { check: Unsubscribe }, value: true }
switch: { do: { uncheck: Low power mode }, value: false }
toggle-button: { do: { check: Pin }, value: true }
radio: { do: { check: Large }, value: Large }
slider: { do: { fill: Opacity, with: 70 }, value: 70, impossible: { fill: Opacity, with: 70.5 } }
date-field:
  {
    do: { fill: Birth date, with: 1990-12-31 },
    value: 1990-12-31,
    impossible: { fill: Birth date, with: 2/30/1990 },
  }
date: { do: { fill: Arrival, with: 2027-03-04 }, value: 2027-03-04 }
date-range: { do: { fill: Stay, with: 2027-03-04 - 2027-03-09 }, value: [2027-03-04, 2027-03-09] }
time: { do: { fill: Start, with: "18:45" }, value: "18:45:00" }
upload: { do: { upload: Select a file, with: passport.txt }, value: passport.txt }
