text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
number: { do: { fill: Price, with: 1234.5 }, value: 1234.5, impossible: { fill: Price, with: 9000 } }
code: { do: { fill: Code, with: "4829" }, value: "4829" }
native-select: { do: { select: City, with: London }, value: London }
select: { do: { select: City, with: London }, value: London, impossible: { select: City, with: Rome } }
same-select: { do: { select: City, with: London }, value: London }
search-select: { do: { fill: City, with: London }, value: London }
same-search-select: { do: { select: City, with: London }, value: London }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
autocomplete: { do: { select: City, with: London }, value: London }
tags: { do: [{ fill: Tags, with: quiet }, { press: Enter }], value: [quiet] }
checkbox: { do: { check: I agree }, value: true }
checkboxes: { do: { select: Sizes, with: [Medium, Large] }, value: [Medium, Large] }
switch: { do: { uncheck: Alerts }, value: false }
chip: { do: { check: Vegan }, value: true }
radio: { do: { select: Size, with: Large }, value: Large }
segmented: { do: { check: Large }, value: Large }
slider: { do: { fill: Volume, with: 70 }, value: 70 }
rating: { do: { fill: Service, with: 4 }, value: 4 }
colour: { do: { fill: Colour, with: "#336699" }, value: "#336699" }
date:
  { do: { fill: Arrival, with: 2027-03-04 }, value: 2027-03-04, impossible: { fill: Arrival, with: soon } }
date-picker: { do: { fill: Arrival, with: 2027-03-04 }, value: 2027-03-04 }
date-time: { do: { fill: Start, with: "2027-03-04 18:45" }, value: "2027-03-04 18:45:00" }
time: { do: { fill: Start, with: "18:45" }, value: "18:45" }
upload: { do: { upload: Passport, with: passport.txt }, value: passport.txt }
