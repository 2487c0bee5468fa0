text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
multiline: { do: { fill: Notes, with: "One\nTwo" }, value: "One\nTwo" }
select: { do: { select: City, with: London }, value: London }
long-select: { do: { select: Room, with: Room 150 }, value: Room 150 }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
autocomplete: { do: { select: City, with: London }, value: London }
tags: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
checkbox: { do: { check: Send a receipt }, value: true }
switch: { do: { uncheck: Alerts }, value: false }
radio: { do: { select: Size, with: Large }, value: Large }
toggle-button: { do: { check: Large }, value: Large }
slider: { do: { fill: Volume, with: 70 }, value: 70, impossible: { fill: Volume, with: 170 } }
rating: { do: { fill: Service, with: 4 }, value: 4 }
date:
  {
    do: { fill: Arrival, with: 2027-03-04 },
    value: 2027-03-04,
    impossible: { fill: Arrival, with: 13/45/2027 },
  }
date-field: { do: { fill: Arrival, with: 2027-06-04 }, value: 2027-06-04 }
time: { do: { fill: Start, with: "6:45 PM" }, value: "18:45" }
date-time: { do: { fill: Start, with: "03/04/2027 06:45 PM" }, value: "2027-03-04 18:45" }
upload: { do: { upload: Upload files, with: passport.txt }, value: passport.txt }
