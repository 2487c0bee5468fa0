text: { do: { fill: Name, with: Ann Lee }, value: Ann Lee }
multiline: { do: { fill: Notes, with: "One\nTwo" }, value: "One\nTwo" }
number: { do: { fill: Guests, with: 7 }, value: 7, impossible: { fill: Guests, with: 70 } }
code: { do: { fill: Code, with: "482913" }, value: "482913" }
select: { do: { select: City, with: London }, value: London, impossible: { select: City, with: Rome } }
long-select: { do: { select: Room, with: Room 150 }, value: Room 150 }
multi-select: { do: { select: Cities, with: [Oslo, Paris] }, value: [Oslo, Paris] }
autocomplete: { do: { select: City, with: London }, value: London }
typed-autocomplete: { do: { fill: City, with: London }, value: London }
combobox: { do: { fill: City, with: Rome }, value: Rome }
checkbox: { do: { check: I agree }, value: true }
switch: { do: { uncheck: Alerts }, value: false }
radio: { do: { select: Size, with: Large }, value: Large }
toggle-button: { do: { click: Large }, value: Large }
slider: { do: { fill: Volume, with: 70 }, value: 70 }
rating: { do: { fill: Service, with: 4 }, value: 4 }
date:
  {
    do: { fill: Arrival, with: 2027-03-04 },
    value: 2027-03-04,
    impossible: { fill: Arrival, with: 13/45/2027 },
  }
upload: { do: { upload: Passport, with: passport.txt }, value: passport.txt }
