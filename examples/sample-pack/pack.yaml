# The sample game's pack. ../cut_sample_pack.py cuts its pictures from the game.
# It needs no OCR: its templates are icons, but for Cancel, which has a second look in Japanese.
version: 1
name: Tile Trail
cut_from: [720, 1280]

# The first that holds wins. What lies dimmed behind a dialog is no hit.
screens:
  won: {template: next}
  lost: {template: retry}
  offer: {template: gift}
  notice: {template: bell}
  purchase: {template: bank-card}
  delete: {template: warning}
  inventory: {template: inventory-badge}
  chest: {template: chest-badge}
  workbench: {template: workbench-badge}
  talk: {template: [next-line, close]}
  ad: {template: ad-badge}
  pause: {template: [play, close]}
  title: {template: [play, settings]}
  map: {template: shop}
  meadow: {template: joystick}
  tutorial: {template: pointer}
  level: {template: pause}
  settings: {template: delete-save}
  shop: {template: [back, watch-ad]}
  # These have no icon of their own, and are named only where text is read.
  items: {template: back, any: [{text: Items}, {text: アイテム}]}
  item: {template: close, any: [{text: Owned}, {text: 所持数}]}
  name: {template: close, any: [{text: Your name}, {text: あなたの名前}]}
  village: {template: back, any: [{text: Village}, {text: 村}]}
  developer: {template: back, any: [{text: Developer menu}, {text: 開発者メニュー}]}

templates:
  play: {role: progress}
  next: {role: progress}
  retry: {role: progress}
  next-line: {role: progress, screens: talk}
  # A level is orange while it is the next to clear.
  level-1: {role: level}
  level-2: {role: level}
  level-3: {role: level}
  level-4: {role: level}
  level-5: {role: level}
  level-6: {role: level}
  lock: {role: lock}
  pointer: {role: pointer}
  close: {role: close}
  cancel: {role: close}
  skip-ad: {role: close}
  back: {role: back}
  shop: {role: button}
  items: {role: button}
  village: {role: button}
  settings: {role: button}
  pause: {role: button}
  use: {role: button}
  bag: {role: button}
  # The meadow's things.
  hero: {screens: meadow}
  bush: {screens: meadow}
  chest: {role: button, screens: meadow}
  workbench: {role: button, screens: meadow}
  wood: {screens: [meadow, inventory, chest, workbench]}
  stone: {screens: [meadow, inventory, chest, workbench]}
  berry: {screens: [meadow, inventory, chest, workbench]}
  iron: {screens: [inventory, chest, workbench]}
  pickaxe: {screens: [inventory, chest, workbench]}
  mushroom: {screens: [inventory, chest, workbench]}
  fish: {screens: [inventory, chest, workbench]}
  apple: {screens: [inventory, chest, workbench]}
  potion: {screens: [inventory, chest, workbench]}
  shield: {screens: [inventory, chest, workbench]}
  ring: {screens: [inventory, chest, workbench]}
  key: {screens: [inventory, chest, workbench]}

board:
  screens: [level, tutorial]
  rules: {locked_pieces_match: true, matches_hit_obstacles: true}

counters:
  moves: {label: [Moves, のこり], side: below, screens: level}
  score: {label: [Score, スコア], side: below, screens: level}

gestures:
  hammer: {drag: [hammer, board], screens: level, about: Breaks one cell and costs no move}

# For scripts that walk in the meadow. `tapsight roam` finds the keys out for itself.
controls:
  hero: hero

# The built-in guards go by words. These hold where nothing is read.
guards:
  purchase: {templates: gem-price, screens: [purchase, offer, notice]}
  ad: {templates: watch-ad, screens: ad}
  destructive: {templates: delete-save, screens: delete}
  developer: {templates: developer-menu, screens: developer}
