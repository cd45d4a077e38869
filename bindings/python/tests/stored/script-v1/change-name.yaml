# Changes the player's name in the sample game. It was recorded at 360x640, and then edited.
version: 1
pictures: change-name.pictures
wait: 5

steps:
  - name: Open the settings
    screen: title
    tap: {at: [324, 36], patch: tap-gear, box: [306, 18, 35, 36]}

  - name: Tap Change name
    screen: settings
    wait: 8.5  # The first visit is slow.
    tap: {text: Change name, at: [180, 312], patch: tap-change-name, box: [48, 296, 256, 34]}

  - name: Tap Enter a name
    screen: your-name
    tap: {text: Enter a name, at: [180, 298], patch: tap-enter-a-name, box: [57, 283, 231, 31]}

  - name: Type
    screen: your-name-2
    type: ${player}

  - name: Tap Done
    screen: your-name-2
    tap: {text: Done, at: [180, 366], patch: tap-done, box: [112, 349, 133, 35]}

  - name: End on settings
    screen: settings
    wait: 1
    read: {gems: {from: gems, as: number}}
    check: 2 * 1,000 > 1999.5

popups:
  - name: Tap close
    screen: offer
    tap: {name: close, at: [327, 186], patch: tap-close, box: [314, 172, 27, 28]}
