# yaml-language-server: $schema=../schemas/task.schema.json
name: List the direct flights from Shanghai to Chengdu
goal: Collect every direct flight a week from today, cheapest first, with none missed or doubled.
tags: [flights]
url: /flights

steps:
  - select: From
    with: Shanghai 上海
  - select: To
    with: Chengdu 成都
  - fill: Date
    with: ${today+7d}
  - select: Sort by
    with: Lowest price
  - check: Direct only
  # A fallback chain, best first. The later entries take over if the button is reworded.
  - click:
      - { role: button, name: Search flights }
      - "#search [type=submit]"
    expect:
      see: flights on ${today+7d}
  - repeat:
      - click: Show more flights
    until: { notSee: Show more flights }
    max: 5

extract:
  offered: { from: "#found", pattern: 'of (\d+) flights', as: number }
  flights:
    each: .flight
    fields:
      number: .number
      airline: .airline
      departs: .departs
      stops: .stops
      price: { from: .price, as: number }

accept:
  - { field: flights, minCount: 5, unique: number, required: [number, airline, departs, price] }
  - that: $count(flights) = offered
  - { field: "flights[*].stops", equals: Direct }
  - { field: "flights[*].departs", matches: '^\d\d:\d\d$' }
  - that: flights.price = $sort(flights.price)
