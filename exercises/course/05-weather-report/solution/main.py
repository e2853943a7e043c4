import csv

station = input()
readings = []

with open("/data/weather.csv", newline="") as file:
    for row in csv.DictReader(file):
        if row["station"] == station and row["temperature"]:
            readings.append((row["date"], float(row["temperature"])))

if readings:
    average = sum(temperature for _, temperature in readings) / len(readings)
    # Of several equal values, max returns the first.
    date, warmest = max(readings, key=lambda reading: reading[1])
    print(f"Readings: {len(readings)}")
    print(f"Average: {average:.1f}")
    print(f"Warmest: {warmest:.1f} on {date}")
else:
    print("No readings")
