text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
number: { do: { fill: Guests, with: 7 }, value: 7, impossible: { fill: Guests, with: 70 } }
select: { do: { select: City, with: London }, value: London }
filter-select: { do: { fill: City, with: London }, value: London }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
long-select: { do: { select: Room, with: Room 150 }, value: room 150 }
autocomplete: { do: { select: City, with: London }, value: London }
cascader:
  {
    do: { select: Region, with: Norway / Oslo },
    value: ["no", oslo],
    impossible: { select: Region, with: Norway },
  }
checkbox: { do: { check: Send a receipt }, value: true }
switch: { do: { check: Instant delivery }, value: true }
radio: { do: { check: Large }, value: Large }
slider: { do: { fill: Volume, with: 70 }, value: 70 }
rating: { do: { fill: Service, with: 4 }, value: 4 }
date: { do: { fill: Arrival, with: 2027-03-04 }, value: 2027-03-04 }
date-time: { do: { fill: Start, with: "2027-03-04 18:45:00" }, value: "2027-03-04 18:45" }
time: { do: { fill: Start, with: "18:45:00" }, value: "18:45:00" }
time-select: { do: { select: Start, with: "17:15" }, value: "17:15" }
upload: { do: { upload: Passport, with: passport.txt }, value: passport.txt }
