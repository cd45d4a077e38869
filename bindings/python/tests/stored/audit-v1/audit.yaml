version: 1
master: master.csv
decimal: comma
rows: rows.json
at: items
from: {Price: cost}
key: [Name]
fields: [Name, Price]
