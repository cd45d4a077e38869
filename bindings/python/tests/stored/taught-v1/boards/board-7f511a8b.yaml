# A corrected board. Each cell is an example for the reader.
version: 1
board:
  box: [66.77, 26.73, 186.72, 186.71]
  kinds: ["A", "B", "C", "D", "E"]
  cells:
    - "DDACEDD"
    - "CDCEBEB"
    - "CBAEC##"
    - "#BCAADD"
    - "EADECE#"
    - "B#DD#CA"
    - "EAAE##A"
marks:
  - {cell: [2, 5], content: obstacle}
  - {cell: [0, 2], content: piece, kind: "A"}
  - {cell: [1, 4], content: piece, kind: "B"}
  - {cell: [0, 3], content: piece, kind: "C"}
  - {cell: [0, 0], content: piece, kind: "D"}
  - {cell: [0, 4], content: piece, kind: "E"}
