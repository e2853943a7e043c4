import csv

station = input()

with open("/data/weather.csv", newline="") as file:
    for row in csv.DictReader(file):
        if row["station"] == station:
            # Collect the readings here, and print the report after the loop.
            print(row["date"], row["temperature"])
