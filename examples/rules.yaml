# A senior game with house rules. docs/assassins/rules.md lists every key.
preset: senior
round-days: 5
deadline-time: "20:00"
hitting-hunter: nothing

# Put in your own dates, and take away the # signs.
# ends: 2027-05-28 20:00
# calendar:
#   - {at: 2027-05-08 08:00, do: purge, until: 2027-05-08 20:00}
#   - {at: 2027-05-14 17:00, do: announce, text: "Prom is tomorrow: no kills."}
#   - {at: 2027-05-15, do: pause, until: 2027-05-16 12:00}
