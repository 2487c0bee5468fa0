text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
password: { do: { fill: Passphrase, with: open sesame }, value: emases nepo }
number: { do: { fill: Guests, with: 7 }, value: 7, impossible: { fill: Guests, with: 70 } }
code: { do: { fill: Code, with: "482913" }, value: "482913" }
select: { do: { select: City, with: London }, value: london, impossible: { select: City, with: Rome } }
long-select: { do: { select: Room, with: Room 150 }, value: room 150 }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [oslo, paris] }
autocomplete: { do: { select: City, with: London }, value: London }
cascader: { do: { select: Region, with: Norway / Oslo }, value: ["no", oslo] }
tree-select: { do: { select: Region, with: Lyon }, value: lyon }
checkbox: { do: { check: Remember me }, value: true }
switch: { do: { check: Alerts }, value: true }
radio: { do: { check: Large }, value: large }
segmented: { do: { select: Size, with: Large }, value: Large }
slider: { do: { fill: Volume, with: 70 }, value: 70 }
rating: { do: { fill: Service, with: 4 }, value: 4 }
date:
  {
    do: { fill: Arrival, with: 2027-03-04 },
    value: 2027-03-04,
    impossible: { fill: Arrival, with: 04.03.2027 },
  }
date-range:
  do: [{ fill: Start date, with: 2027-03-04 }, { fill: End date, with: 2027-03-09 }]
  value: [2027-03-04, 2027-03-09]
time: { do: { fill: Start, with: "18:45:00" }, value: "18:45:00" }
upload: { do: { upload: Click to Upload, with: passport.txt }, value: passport.txt }
