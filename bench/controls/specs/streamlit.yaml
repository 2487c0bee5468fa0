text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
multiline: { do: { fill: Notes, with: "One\nTwo" }, value: "One\nTwo" }
number: { do: { fill: Price, with: 12.5 }, value: 12.5, impossible: { fill: Price, with: 500 } }
select: { do: { select: City, with: London }, value: London }
long-select: { do: { select: Room, with: Room 150 }, value: Room 150 }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
checkbox: { do: { check: I agree }, value: true }
switch: { do: { uncheck: Alerts }, value: false }
radio: { do: { select: Size, with: Large }, value: Large }
pills: { do: { check: Large }, value: Large }
slider: { do: { fill: Age, with: 40 }, value: 40 }
select-slider: { do: { select: Size, with: Large }, value: Large }
date:
  {
    do: { fill: Arrival, with: 2027-03-04 },
    value: 2027-03-04,
    impossible: { fill: Arrival, with: 1950-03-04 },
  }
time: { do: { fill: Start, with: "18:30" }, value: "18:30:00" }
upload: { do: { upload: Passport, with: passport.txt }, value: passport.txt }
dataframe:
  read: { from: { role: grid }, as: table }
  value: [{ Room: Room 1, Beds: "2" }, { Room: Room 2, Beds: "3" }, { Room: Room 3, Beds: "1" }]
long-dataframe:
  read: { from: { role: grid }, as: table }
  rows: 60
