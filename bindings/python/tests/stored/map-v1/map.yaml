# The game's screens and the ways between them. `tapsight explore` extends it, and keeps what you change.
# Rename a screen by its key alone, describe it under `about`, or give a way `skip: true`.
version: 1
screens:

  title:
    id: title
    kind: page
    heading: Tile
    words: Tile Play Ver
    look: "9cfa98aaa9cfbbf9ad79cbcfdcfcbebbedcffbdab99b9ebf"
    picture: 1
    ways:
      - {text: Play, to: map, box: [35, 67, 29, 14]}
      - {to: settings, box: [90, 3, 8, 14], look: "8be8bf8bf7be6aedefdef7be49edefdef5ae7ad49e49e6ad"}
      - {to: title, box: [61, 12, 10, 17], look: cb8ec6dc68ceec5fc5fd5ec5eb5fc5fc5abbbb9bbadb49be}
      - {to: title, box: [3, 43, 10, 19], look: f8bf9cf9cf9cf9cfacfadfacf9cf9cfacfacfacf9cf9cfac}
      - {to: title, box: [85, 34, 12, 21], look: "6dc9ed8dd8dd9dd9ed9ed9ed9dd8dd8dd9ed9ed8dd8dd9ed"}
      - {to: title, box: [93, 60, 7, 14], look: fb6fc8fc7fc7fc7fc8fd9fc8fc8fc8fc8fc8fcafd8fd9fc8}
      - {to: title, box: [49, 36, 11, 20], look: "67a68a6ac68a89b4584696bfbac5ae3585aecce68a57b68a"}
      - {to: title, box: [27, 39, 7, 14], look: c8ce7bf8ce6be7bf9cfade7bc7be6bf9cd5accfc8cd6bc7c}
      - {to: title, box: [60, 32, 9, 21], look: "66869b68bcdf58a57a58bccf58b46958caac47c66948d36a"}
      - {to: title, box: [43, 37, 8, 18], look: bcd88a7bd69ccdf88a7cf57addf88a5af57addfaab37b569}
      - {to: title, box: [9, 23, 7, 12], look: acfbdfbdfbdfbdfbdfbdfbdfbdfbdfbdfbdfbcfbdfbdfbdf}
      - {to: title, box: [37, 35, 9, 20], look: "79a8ce69b99baac6ad57acdfcce58c47bccedcf36a37bcce"}
      - {to: title, box: [75, 38, 8, 14], look: bcfccfcdfccfccfcdfcdfcdfcdfcdfcdfcdfccfddfddfdcf}
      - {to: title, box: [77, 9, 8, 13], look: "9dfadfadf9dfadfbdfbdfadfadfadfadfadf9cfadfadf9cf"}
      - {text: "Ver. 1.0.4", to: title, box: [4, 93, 11, 4]}
      - {by: scroll, to: title}

  settings:
    id: settings
    kind: page
    heading: Settings
    words: Settings Sound Music Change name Delete save data Developer menu
    look: acfccccccadfcceacdacdbdedceb9ab89dceecdb99b99dce
    picture: 2
    ways:
      - {sign: back, to: [title, map], box: [2, 3, 7, 14]}
      - {text: Change name, to: your-name, box: [29, 41, 43, 14]}
      - {untried: it may change a setting, box: [62, 26, 10, 10], look: "3b33b3cec9c83b36c5fffded3b36c5fffded3b33b3cec9c8"}
      - {untried: it may change a setting, box: [39, 26, 11, 10], look: "3b34b4efd9c83b37c7fffbda3b37c7fffbda3b34b3ceb9c8"}
      - {untried: it may change a setting, box: [3, 42, 11, 19], look: f7bf9cf9cf9cf9cfacfadfacf9cf9cfacfacfacfacfacfac}
      - {untried: it may change a setting, box: [85, 35, 12, 20], look: "6dc9ed9ed8dd8dd9ed9ed9ed9dd8dd8dd9ed9ed8dd8dd9ed"}
      - {untried: it may change a setting, box: [93, 59, 7, 14], look: fb6fc7fc7fc7fc7fc8fd9fc8fc8fc8fc8fc8fcafd8fd9fc8}
      - {text: O Music, untried: it may change a setting, box: [37, 25, 27, 11]}
      - {text: Sound, untried: it may change a setting, box: [26, 27, 11, 7]}
      - {text: Delete save data, guard: destructive, untried: "it says \"delete\"", box: [28, 58, 42, 14]}
      - {text: "<1> Developer menu", guard: developer, untried: "it says \"developer\"", box: [28, 76, 41, 14]}
      - {by: scroll, to: settings}

  your-name:
    id: your-name
    kind: dialog
    heading: Your name
    words: Your name Enter Done
    look: fedfedfedfedfffeeeeeefffffdad9ad9eecffd6b57b6deb
    picture: 3
    ways:
      - {sign: close, to: settings, box: [70, 19, 6, 11]}
      - {text: Done, to: settings, box: [39, 56, 23, 14]}
      - {text: Enter a name, to: your-name, box: [29, 37, 41, 14]}
      - {by: scroll, to: your-name}

  map:
    id: map
    kind: page
    words: Shop Items Village
    look: "9cf9bf9bf9cfbbdbcfbbdbbedbccbdccfcceeadcaecaedbf"
    picture: 4
    ways:
      - {by: level, to: [tutorial, level]}
      - {text: Village, to: village, box: [59, 78, 16, 20]}
      - {text: Shop, to: shop, box: [24, 78, 16, 20]}
      - {text: Items, to: items, box: [42, 78, 15, 19]}
      - {to: settings, box: [90, 3, 8, 14], look: "8be7bf8bf7be6aedefdef7be49edefdef5ae7ad49e49e69d"}
      - {sign: back, to: title, box: [2, 3, 8, 14]}
      - {to: level, box: [10, 49, 11, 20], look: aac6ae6ae9bd59e6ae8bf49e49e6ae8cf39e9aa48d48d9aa}
      - {text: "500", guard: purchase, untried: "it is a wide button with only a number, as a price is", box: [50, 5, 17, 9], look: "875225325225ec554698a768eb443699a768974325335325"}
      - {text: "120", guard: purchase, untried: "it is a wide button with only a number, as a price is", box: [32, 5, 18, 10], look: "636225225225e7b436879668b59325889668425325436325"}
      - {untried: the run did not get back to it, box: [6, 42, 14, 24], look: fadf9cc9cccffade9aea7db9f9bea5fb7f93eade95fb6f93}
      - {to: map, box: [93, 59, 7, 14], look: fb6fc7fc7fc7fc7fc8fd9fc7fc8fd8fc8fc8fcafc8fd9fc8}
      - {to: map, box: [3, 43, 10, 20], look: f8bfacfacfacfacfacfacf9cf9cf9cf9ceabfadfacfaceaa}
      - {to: map, box: [26, 23, 5, 8], look: bbfe67e67bcfc79f56e56c79cace56e56caeccfc9bcadccf}
      - {by: scroll, to: map}
      - {to: map, box: [23, 47, 11, 21], look: ccfccfccfccfccfccfccfccfdcfdcfdcfdcfdcfdcfdcfdcf}
      - {to: map, box: [40, 37, 7, 11], look: bcfcacc9cbcfbcfd8ad79bcfcbee56e56badccfcacc9bccf}

  village:
    id: village
    kind: page
    heading: Village
    words: Village Mira Sage Bruno Pip Meadow
    look: "9cfaaeaae9cfcabbcfaadacfa9aa89a8caacfadb79bad98c"
    picture: 5
    ways:
      - {sign: back, to: map, box: [2, 3, 8, 14]}
      - {text: Meadow, to: meadow, box: [49, 82, 24, 13]}
      - {to: village-detail, box: [12, 36, 13, 27], look: d74e73e86c86ecadbacbada9b97dbadbab864974a74a7596}
      - {to: village-detail, box: [34, 52, 11, 22], look: b65b65b65b65b86865865b86543554655533543432432543}
      - {to: village-detail, box: [77, 54, 11, 20], look: ca8a98998987da8ca8b98ca8a98b97c9788938d48b38c38d}
      - {text: "0 Sage", to: village-detail, box: [53, 37, 15, 33]}
      - {text: Mira, to: village, box: [10, 64, 16, 8]}
      - {text: Bruno, to: village, box: [32, 78, 15, 8]}
      - {text: Sage, to: village, box: [53, 64, 16, 8]}
      - {text: Pip, to: village, box: [74, 78, 16, 8]}
      - {to: village, box: [93, 59, 8, 15], look: ebbfc6fc7fc7fb5fd9fd9fc7fc8fd8fd9fc8ecdfc8fc8fc8}
      - {to: village, box: [3, 42, 9, 19], look: f7bfacf9ce8afacf9cfacd89facf9cface9bfacf9cf9cf9c}
      - {to: village, box: [85, 34, 11, 20], look: "6dc9ed8dd8dd9ed9ed9ed9ed9ed9ed8dd9ed8dd9dd9ed9ed"}
      - {by: scroll, to: village}

  meadow:
    id: meadow
    kind: page
    words: Arrows walk lk use Tab inventory
    look: "6a58c68c66956a58d68c67a56958c68c66956a59c68c6695"
    picture: 6
    ways:
      - {sign: back, to: village, box: [2, 3, 7, 13]}
      - {to: inventory, box: [90, 63, 7, 14], look: b9db8eb8eb9db8eedfecfb8eb8eeefedfb8ea7ca6da6ea7d}
      - {to: chest, box: [44, 76, 5, 8], look: ea4b85b85ea4da4b94b84da4c93a83a73c93c93852852c93}
      - {to: workbench, box: [60, 78, 5, 8], look: "8c66676677a5a96986986a96b96ba6ba6b967638d68d6653"}
      - {to: workbench, box: [60, 80, 5, 6], look: ca7ca7ca7ca7ca6ca6ca6ca66538c68c67736538d68d6773}
      - {text: "lk E: use Tab: inventory", untried: the run did not get back to it, box: [53, 91, 20, 7]}
      - {text: "$0.99", guard: purchase, untried: it shows a price, box: [88, 6, 11, 8], look: a997c77c67c6e8c9c88d8beba787c68c78c74a33a23a23a2}
      - {to: meadow, box: [90, 81, 7, 13], look: fa6fb7fb6fa6fa4fedfedfa4fa5fffffff93e94fa4fa5d95}
      - {to: meadow, box: [1, 78, 11, 20], look: "325547446335546ccdbcc446546bccbbc446325546446335"}
      - {to: meadow, box: [58, 19, 6, 11], look: "475586586475485495495485374484384374373273263373"}
      - {to: meadow, box: [74, 76, 6, 10], look: "77a56757857887d64b87d75c65a76c54b66a79764c54b8c6"}
      - {to: meadow, box: [74, 21, 5, 9], look: "77b56856866a86d64b76c75d65976c64b55a79764c54c797"}
      - {to: meadow, box: [45, 66, 5, 10], look: d65e66e66c65ca8c99c99ba79a8dcadba8a736c36c36d47a}
      - {to: meadow, box: [19, 63, 5, 8], look: "8988899aa89899a89999a99a99a889788889889888899889"}
      - {to: meadow, box: [20, 34, 5, 8], look: "89889999a8a799a88999a89999a788788889889889899899"}
      - {to: meadow, box: [59, 33, 5, 8], look: "8c6895975eca874964a75ba78649648538749649648a58d6"}
      - {to: meadow, box: [58, 47, 6, 11], look: "475586586475485495495485374384384374363374273363"}
      - {to: meadow, box: [51, 7, 5, 8], look: "8c6895975dc9974964a75b968649648538749649648948c6"}
      - {to: meadow, box: [51, 49, 5, 8], look: "8d68b5985dc9885974a75db9864864864874a748648a58c6"}
      - {to: meadow, box: [27, 48, 6, 11], look: "485586586475485495495485374384384374373374274263"}
      - {to: meadow, box: [27, 18, 6, 10], look: "485596586485485495495495374384384374373374374263"}
      - {text: "Arrows: walk", to: meadow, box: [25, 90, 19, 7]}
      - {by: scroll, to: meadow}
      - {text: "lk E: use E: use", to: meadow, box: [46, 91, 8, 6]}
      - {text: "e Tab: inventory", to: meadow, box: [54, 91, 19, 7]}

  inventory:
    id: inventory
    kind: dialog
    heading: Inventory
    words: Inventory
    look: febfebfebfebfdbfdbfdbfdbedbedbfdbfdbfdbfdbfdbfdb
    picture: 7
    ways:
      - {sign: close, to: meadow, box: [70, 4, 7, 12]}
      - {untried: others like it did nothing, box: [40, 66, 10, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [40, 43, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [50, 21, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [61, 21, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [39, 21, 10, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [61, 66, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [28, 65, 11, 21], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [28, 21, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {untried: others like it did nothing, box: [29, 42, 11, 21], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {to: inventory, box: [50, 43, 10, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {to: inventory, box: [50, 66, 10, 19], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {to: inventory, box: [61, 43, 11, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}
      - {to: inventory, box: [25, 4, 6, 12], look: b9da7eb8ea9ca7efffdfda7ea7dcecedf96d97c95d95da8c}
      - {by: scroll, to: inventory}

  chest:
    id: chest
    kind: dialog
    heading: Chest
    words: Chest Take all
    look: fecedcedbedcedcecaebaedbfedeebedbfecceb5c56c5ad9
    picture: 8
    ways:
      - {sign: close, to: meadow, box: [70, 17, 8, 12]}
      - {untried: the run did not get back to it, box: [34, 33, 10, 20], look: edbc76a75edbda9d34d34ecaedbda8eb9fdbfdbdb9dcafdb}
      - {to: chest, box: [34, 33, 10, 20], look: fdbddcddcfdbdca789789cbaedbdcbdcbedbfdbecacb9fdb}
      - {to: chest, box: [45, 33, 10, 19], look: fdbdb6ec7fdbfdbec8ec8fdbfdbedaec9fdbfdbca8dc9fdb}
      - {text: Take all, to: chest, box: [37, 59, 26, 14]}
      - {to: chest, box: [25, 17, 6, 11], look: b8da7ba7bb8da6ac94c94a69959b83b8395897c95c95c97c}
      - {by: scroll, to: chest}
      - {to: chest, box: [56, 33, 10, 20], look: fdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdbfdb}

  workbench:
    id: workbench
    kind: dialog
    heading: Workbench
    words: Workbench Craft
    look: edcfedfeceecdcaeecddbedbfeceecedcfecedd88989accb
    picture: 9
    ways:
      - {sign: close, to: meadow, box: [70, 17, 8, 12]}
      - {to: workbench, box: [45, 32, 11, 22], look: fdbddcddcfdbcca679679ccafdbfdbedbfdbfdbdcadb9fdb}
      - {to: workbench, box: [60, 32, 11, 21], look: fdbccb7aaddbfdbca8dcaddbfdbecafdbfdbfdbedbcb9fdb}
      - {to: workbench, box: [29, 32, 10, 21], look: fdbdcacb8edadca964b97edbfdbedbfdbfdbfdbdcacb9fdb}
      - {text: Craft, to: workbench, box: [37, 59, 26, 13]}
      - {to: workbench, box: [25, 17, 6, 11], look: a8d96b96cb8da6c878878a6c96aa78a7896a96b95c95c96b}
      - {by: scroll, to: workbench}

  village-detail:
    id: village-detail
    kind: dialog
    words: Next
    varies: true
    look: ffeebaebaffeffeccabcaffeeeceecfecedcded8be7beddd
    picture: 10
    ways:
      - {text: Next, to: village, box: [38, 69, 24, 13]}
      - {sign: close, to: village, box: [70, 8, 6, 11]}
      - {to: village-detail, box: [42, 21, 17, 30], look: da8e63e75da9c86dbadcbc75c74cbacb9c647974a74a77a7}
      - {by: scroll, to: village-detail}

  shop:
    id: shop
    kind: page
    heading: Shop
    words: Shop Hammer Watch ad
    look: "9cf87b88a9cfeddfddfddeedddbcdbcdbecbdbbaaaaabebb"
    picture: 11
    ways:
      - {sign: back, to: map, box: [2, 3, 8, 14]}
      - {text: "Watch ad +10", guard: ad, untried: "it says \"ad\"", box: [31, 82, 34, 13]}
      - {text: "500", guard: purchase, untried: "it is a wide button with only a number, as a price is", box: [50, 19, 16, 10], look: "875225325325ec554699a768eb4436a9b768864225325325"}
      - {text: "120", guard: purchase, untried: it shows a number beside a currency icon, box: [33, 19, 16, 10], look: "636225225225e8c335889768b5932588a768526325446325"}
      - {text: "$0.99", guard: purchase, untried: it shows a price, box: [31, 63, 17, 11], look: "5c56c55c55c55c59d9ad96c64b38d87c75b43a23a33a23a2"}
      - {text: "30", guard: purchase, untried: "it is a wide button with only a number, as a price is", box: [73, 63, 17, 11], look: e86f93f93f93e7bf82fb7fa4e66f81fa6f93e81e81e81e81}
      - {text: Hammer 30, guard: purchase, untried: it shows a number in a shop, box: [73, 29, 18, 43]}
      - {text: "×1200 $9.99", guard: purchase, untried: it shows a price, box: [50, 28, 20, 45], look: fedfcdfcdfedffde9ce9cffdffdedcdcbfedad9ad9ad9ad9}
      - {text: "×550 $4.99", guard: purchase, untried: it shows a price, box: [7, 28, 20, 45], look: ffdfbcfccfedffeeace9cfedffeedcdcbffdad9ad9ad9ad9}
      - {text: "×100 $0.99", guard: purchase, untried: it shows a price, box: [29, 29, 20, 44], look: ffdfcdfcdfedffdeace9cfedffeeecdcbffdad9bd9ad9ad9}
      - {text: "$9.99", guard: purchase, untried: it shows a price, box: [52, 63, 17, 11], look: "5c56c55c55c56c5ad9ad96c64b48d88c75b53b33b33b33b3"}
      - {text: "$4.99", guard: purchase, untried: it shows a price, box: [9, 63, 17, 12], look: "5b46c55c55b45c58d8ad96c64b48d87c75b43a23a23a23a2"}
      - {to: shop, box: [93, 60, 7, 13], look: fb5fc8fc8fc8fc7fc8fd8fc8fc8fc8fc8fc8fcafd8fd9fc8}
      - {by: scroll, to: shop}

  items:
    id: items
    kind: page
    heading: Items
    words: Items Shield
    varies: true
    scrolls: true
    look: bdecbcccdbdeddeedcfeddddedeedcfededdfddedcfededd
    picture: 12
    ways:
      - {sign: back, to: map, box: [2, 3, 8, 14]}
      - {text: "1 Iron Ring x59", to: items-detail, box: [21, 22, 61, 15]}
      - {text: "2 Storm Ring x95", to: items-detail, box: [19, 38, 64, 15]}
      - {text: "3 Frost Shield ×41", to: items-detail, box: [19, 54, 66, 15]}
      - {to: items-detail, box: [26, 44, 5, 10], look: "6b66b76b76a66b6bec8c86a65a5ada6b77b79b84a55a5ddb"}
      - {to: items-detail, box: [26, 48, 5, 10], look: ec5fd6fd6ec5fc5fc5fd7fc5fc5febffdfc6fc4fc5fd8fc4}
      - {text: Golden Shield, to: items-detail, box: [21, 30, 62, 14]}
      - {to: items-detail, box: [27, 96, 3, 4], look: "864963963975963a97975963964ffeedc963963cb9a97963"}
      - {to: items-detail, box: [27, 21, 4, 5], look: cdbffeffe9b9cdbffeffe9c97a6ffdfed5a53a44944944a4}
      - {to: items-detail, box: [21, 23, 2, 4], look: fed99aaaabbbedd99accc889ffdddcccc99afedaabaabedd}
      - {text: "10", to: items-detail, box: [20, 55, 4, 4], look: bbbeddbbbbbbccbddcbbbbbbddcddcbbbbbbaabbbbbbbbbb}
      - {text: "11", to: items-detail, box: [20, 39, 4, 4], look: bbbddccccccbddcddceedccbeddddcfedccbbbbbbbcccaab}
      - {text: "12 Coral Ring ×7", to: items-detail, box: [20, 91, 60, 9]}
      - {to: items-detail, box: [26, 36, 5, 10], look: f75f75f75f75e75fbafbae75e64f98f98e64d97e53e53d97}
      - {text: "4 Coral Key ×76", untried: others like it all led to one screen, box: [21, 26, 61, 14]}
      - {text: "Forest Shield ×22", untried: others like it all led to one screen, box: [21, 42, 62, 14]}
      - {text: "6 Forest Ring x56", untried: others like it all led to one screen, box: [19, 58, 64, 14]}
      - {text: "7 Golden Shield x6", untried: others like it all led to one screen, box: [20, 46, 63, 14]}
      - {text: "9 Iron Potion x86", untried: others like it all led to one screen, box: [23, 20, 59, 12]}
      - {text: "Ember Shield ×26", untried: others like it all led to one screen, box: [22, 34, 60, 14]}
      - {guard: unread, untried: "it has no name, and its text cannot be read", box: [28, 21, 53, 8], look: ba9dcbffeffeffefedffeffeffeffeffeffeffeffeffeffe}
      - {text: "Ancient Key ×72", untried: others like it all led to one screen, box: [21, 50, 60, 14]}
      - {text: Storm Shield x56, untried: others like it all led to one screen, box: [21, 38, 62, 15]}
      - {text: "14 Golden Ring x90", untried: others like it all led to one screen, box: [20, 54, 64, 14]}
      - {text: "15 Golden Potion x37", untried: others like it all led to one screen, box: [20, 26, 63, 14]}
      - {text: "Lunar Shield ×71", untried: others like it all led to one screen, box: [20, 42, 63, 14]}
      - {untried: others like it all led to one screen, box: [26, 91, 5, 8], look: eeafeafebfeaeeaffcffdeeaeeafecffceeaddaed9ee9dd9}
      - {text: "17 Storm Key ×18", untried: others like it all led to one screen, box: [17, 58, 63, 14]}
      - {text: "18 Silver Potion x38", untried: others like it all led to one screen, box: [18, 74, 65, 13]}
      - {to: items, box: [3, 43, 10, 18], look: f8bfacf9cf9cf9cfacfadfacf9cf9cfacfacfacf9cf9cfac}
      - {to: items, box: [84, 34, 12, 21], look: "7dc9ed9ed9ed9dd9ed9ed9dd9ed8dd8dd9ed9ed9dd8dd9ed"}
      - {to: items, box: [93, 60, 7, 14], look: fb6fc7fc7fc7fc7fc8fd9fc7fc8fd8fc8fc8fcafc8fd9fc8}
      - {by: scroll, to: items, untried: the rest of the list looks like what came before}

  items-detail:
    id: items-detail
    kind: dialog
    words: Owned
    varies: true
    look: ffefedeedffeffedccccbffeffeddcddcffeffeedcedcffe
    picture: 13
    ways:
      - {sign: close, to: items, box: [70, 17, 7, 12]}
      - {to: items-detail, box: [42, 32, 17, 32], look: eed88999affe999dccaaaccb999edcbbbccbeedaaabbbffd}
      - {text: "Owned: 59", to: items-detail, box: [34, 37, 34, 39]}
      - {by: scroll, to: items-detail}
      - {to: items-detail, box: [46, 32, 8, 13], look: "863863863863863edcdca963863edccba963863863863864"}

  tutorial:
    id: tutorial
    kind: tutorial
    words: MOVES Swap these two pieces to line up three SCORE
    look: "445223435445544323323777445323223777544222323545"
    picture: 14
    ways:
      - {by: play, to: level}

  level:
    id: level
    kind: board
    words: MOVES Level SCORE
    look: a9b65865889cb9a66866789ba9b767668a9bb9a656657b9b
    picture: 15
    ways:
      - {by: play, to: score}
      - {to: [paused, map], box: [90, 4, 8, 14], look: "8bd6ae6ae8bd49ecefcef49e39ecdfcdf39e6ad39e39e6ad"}
      - {text: MOVES 59, to: level, box: [10, 4, 9, 16]}
      - {text: SCORE 100, to: level, box: [10, 79, 9, 16]}
      - {text: Level 1, to: level, box: [89, 22, 11, 8]}
      - {text: "20", to: level, box: [10, 23, 10, 16], look: feff9ae78fdefefe67e45fdefefecdebcfeffefcacb9bfef}
      - {to: level, box: [93, 60, 7, 13], look: fb6fc8fc8fc8fc7fc8fd9fc8fc8fc8fc8fc8fcafd8fd9fc8}
      - {to: level, box: [89, 79, 10, 16], look: b8da8da8db9da6ea7bccca8d96ca7896da7ca7c95d96ce77}
      - {text: "23", to: level, box: [6, 41, 14, 18], look: facfeffdafeefacfeffc3fdcfadfefdbbfdefadfefcacfde}
      - {to: level, box: [9, 60, 10, 17], look: fdda74b85fddfdda74a74fddfdeca9ca9fdefefeceecdfef}
      - {to: level, box: [85, 35, 11, 20], look: "7dc9ed9ed9ed9dd9ed9ed9dd9ed8dd8dd9ed9ed9dd8dd9ed"}
      - {to: level, box: [96, 89, 4, 7], look: d88e66e66e87e55e88fbbe55e55e88fbbe55d55e55e55d55}
      - {to: level, box: [3, 42, 11, 18], look: f7bfacfacfeff9cf9cfacfeff9cfbdfacfeff9cfacfacfde}
      - {text: "44", to: level, box: [10, 33, 9, 16], look: feedaec8efdefeeb6ea5efdefefecedbdfeffefb9bb8bfef}

  paused:
    id: paused
    kind: dialog
    heading: Paused
    words: Paused Resume Map
    look: eecddbddbedcbda5b56c68c6ddc8bb8bbbccacd38d59d7ad
    picture: 16
    ways:
      - {text: Resume, to: level, box: [34, 37, 30, 13]}
      - {sign: close, to: level, box: [70, 18, 7, 13]}
      - {text: Map, to: map, box: [35, 55, 29, 14]}
      - {by: scroll, to: paused}

  score:
    id: score
    kind: dialog
    words: Level cleared Score Coins Next
    look: febed9ed9fd9fecedbedcedcfedeecfedeecdeb8c79d8bd9
    picture: 17
    ways:
      - {text: Next, to: [special-offer, map, ad], box: [37, 69, 27, 13]}
      - {text: "Coins +100", guard: purchase, untried: it shows a price, box: [51, 56, 15, 7]}
      - {to: score, box: [57, 25, 9, 15], look: fecec7ec7fedec5fd6fd6ec5ec6fc5fc5ec7ec6eb4ec4ec8}
      - {to: score, box: [45, 22, 10, 17], look: ec7fc6fc6ec8fc5fc5fc5fc5db5fc5fc5dc6db4db5db5db5}
      - {text: "Level cleared! cleared!", to: score, box: [47, 44, 19, 9]}
      - {text: "Level cleared! Level", to: score, box: [35, 44, 14, 8]}
      - {to: score, box: [34, 23, 9, 17], look: ffeec8ed9ffeec6fd6fc5ec6ec6fc5fc5ec7ec7eb4ec4ec8}
      - {text: Score 2920, to: score, box: [33, 56, 16, 6]}
      - {by: scroll, to: score}

  special-offer:
    id: special-offer
    kind: dialog
    heading: Special offer
    words: Special offer Starter pack gems T0day only Shop Items Village
    look: ffeeb9eb9ffeffeea9ea8ffeeecddbddbeeccda7c67c6bda
    picture: 18
    ways:
      - {sign: close, to: map, box: [70, 8, 6, 11]}
      - {text: "$1.99", guard: purchase, untried: it shows a price, box: [36, 70, 28, 14], look: "5b45c55c55b44b38d8ad94b33b37c77c63b33a23a23a23a2"}
      - {text: Items, to: special-offer, box: [42, 87, 15, 10]}
      - {text: Village, to: special-offer, box: [60, 87, 15, 11]}
      - {text: Shop, to: special-offer, box: [25, 86, 15, 12]}
      - {by: scroll, to: special-offer}

  ad:
    id: ad
    kind: page
    words: AD Castle Quest Build your kingdom today Install
    look: "134445445134134789789134134456456134134475475134"
    picture: 19
    ways:
      - {sign: close, to: map, box: [92, 5, 5, 9]}
      - {text: Castle Quest, untried: it may be part of an ad, box: [32, 54, 27, 12]}
      - {untried: it may be part of an ad, box: [94, 7, 3, 6], look: fff99a889557fffbbcaab44699a557aabccdbab879ccdbab}
      - {text: "Build your kingdom today!", untried: it may be part of an ad, box: [47, 68, 23, 8]}
      - {by: scroll, untried: it may be part of an ad}
      - {text: Install, guard: ad, untried: "it says \"install\"", box: [35, 80, 30, 13]}
      - {text: AD, guard: ad, untried: "it says \"ad\"", box: [2, 6, 8, 8]}
