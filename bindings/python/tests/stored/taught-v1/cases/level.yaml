# What `tapsight pack test` expects of the picture.
version: 1
board:
  box: [66.67, 26.73, 186.74, 186.79]
  kinds: ["D", "A", "C", "E", "B"]
  cells:
    - "EDBCBAA"
    - "A#AEBAB"
    - "AA#BDC#"
    - "EDBCBBE"
    - "#DBDCD#"
    - "B#CDD#E"
    - "CEE#CBA"
