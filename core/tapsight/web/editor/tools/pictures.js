// Naming a character, and importing a folder of sprites.

const USUAL_GALLERY = "characters";

function characterVerdict(look, isWanted) {
  const names = unique(look.characters.map(([, { name }]) => name)).filter(isWanted);
  return names.length ? { mood: "good", words: `Found ${names.join(", ")}` } : { words: "Not found" };
}

const drawCharacters = (pen, look) =>
  look.characters.forEach(([box, { name, score }]) => pen.box(box, "hit", `${name} ${percent(score)}`));

function characterTool(gallery = USUAL_GALLERY, editing) {
  const [cut, values] = [new Cut(), { name: editing ?? "", gallery }];
  const folder = () => nameFrom(values.gallery, Object.keys(state.pack.galleries)) || USUAL_GALLERY;
  const pictures = () => own(state.pack.galleries, folder()) ?? [];
  const name = () =>
    nameFrom(
      values.name,
      pictures().map((it) => it.name),
    ) || UNNAMED;
  return {
    title: editing ?? "Name a character",
    hint: () =>
      editing
        ? "To add a pose, drag a box around it."
        : "Drag a close box around the character or the item, or click it.",
    box: cut.box,
    point: (thing) => cut.take(thing),
    form: () => [
      h(".wrap", editing && looksOf(filesOf(pictures(), editing)), cut.element()),
      !editing &&
        textField("Name", values, "name", {
          "data-first": "",
          placeholder: "blacksmith",
          help: "Give a name that exists, and this becomes another pose.",
        }),
      !editing &&
        textField("Gallery", values, "gallery", {
          help: "A group of things to tell apart, such as characters or items.",
        }),
    ],
    lacks: () =>
      !editing && (!cut.picture ? "First drag a box around it." : !slug(values.name) && "Type a name for it."),
    edits: () => cut.edits(nextPicture(`galleries/${folder()}`, name())),
    label: () => `named ${name()}`,
    frame: () => cut.picture?.source,
    wanted: () => ({ characters: true, boxes: cut.picture ? [cut.picture.box] : [] }),
    draw: drawCharacters,
    verdict: (look) => (cut.picture || editing) && characterVerdict(look, (found) => found === name()),
    removal: () => editing && { label: `removed ${editing}`, edits: filesOf(pictures(), editing).map(deleteFile) },
  };
}

function pieceTool(name) {
  const files = () => filesOf(state.pack.pieces, name);
  return {
    title: `The piece ${name}`,
    hint: () => "A cell of the board that looks like one of its pictures gets its name.",
    form: () => looksOf(files()),
    edits: () => [],
    draw: (pen, look) => drawCells(pen, look.board),
    verdict: (look) => boardVerdict(look.board),
    removal: () => ({ label: `removed the piece ${name}`, edits: files().map(deleteFile) }),
  };
}

/** Sprites that the form shows. The rest are counted. */
const SHOWN_SPRITES = 24;

function spriteTool() {
  const values = { as: "templates", role: "sign", gallery: USUAL_GALLERY };
  let [sprites, unusable] = [[], []];

  async function take(files) {
    [sprites, unusable] = [[], []];
    const pictures = files.filter((file) => PICTURES.test(file.name) && !file.name.startsWith("."));
    if (!pictures.length) throw new Error("That folder holds no PNG, JPEG, WebP or BMP picture.");
    for (const file of pictures) {
      const parts = file.webkitRelativePath.replace(PICTURES, "").split("/").slice(1);
      await upload(file).then(
        (source) =>
          sprites.push({
            source,
            parts,
            url: sprites.length < SHOWN_SPRITES && URL.createObjectURL(file),
            ending: file.name.match(PICTURES)[0].toLowerCase(),
          }),
        (error) => unusable.push(`${file.name}: ${error.message.replace(/^.*?: /, "")}`),
      );
    }
    reform();
  }

  /** In a gallery, a folder holds the poses of one thing. After an `@` comes which look it is. */
  function placed() {
    const folder = values.as === "gallery" ? `galleries/${slug(values.gallery) || USUAL_GALLERY}` : values.as;
    const [old, taken] = [
      new Set(Object.keys(state.files).map((file) => file.replace(PICTURES, "").toLowerCase())),
      new Set(),
    ];
    return sprites.map((sprite) => {
      const { parts } = sprite;
      const [words, ...look] = values.as === "gallery" && parts.length > 1 ? parts : parts.join("-").split("@");
      let [name, stem] = [slug(words) || "sprite", null];
      const stemOf = (name) => `${folder}/${name}${look.length ? `@${slug(look.join("-"))}` : ""}`;
      for (let number = 2, first = name; taken.has((stem = stemOf(name))); number++) name = `${first}-${number}`;
      taken.add(stem);
      return { ...sprite, name, file: stem + sprite.ending, isOld: old.has(stem) };
    });
  }
  const fresh = () => placed().filter((it) => !it.isOld);
  const names = () => unique(fresh().map((it) => it.name));

  return {
    title: "Import sprites",
    hint: () => "What the sprites match is drawn on this frame. Nothing is copied until you save.",
    form() {
      const old = placed()
        .filter((it) => it.isOld)
        .map((it) => it.name);
      return [
        chooseFiles("Choose a folder", { folder: true }, take),
        h(
          ".wrap.sprites",
          placed()
            .slice(0, SHOWN_SPRITES)
            .map(({ url, name }) => h(".look", h("img", { src: url, alt: name, title: name }))),
        ),
        sprites.length > 0 && h("p.soft", `${counted(sprites.length, "picture")}, each named after its file.`),
        old.length > 0 && remark("warn", `Left out, because the pack has them already: ${old.join(", ")}`),
        unusable.length > 0 && remark("bad", `Left out, because they cannot be read:\n${unusable.join("\n")}`),
        selectField("Import them as", values, "as", [
          ["templates", "Templates: buttons and icons"],
          ["pieces", "Pieces of the board"],
          ["gallery", "A gallery of characters or items"],
        ]),
        values.as === "templates" && selectField("What are they for?", values, "role", ROLES),
        values.as === "gallery" && textField("Gallery", values, "gallery"),
      ];
    },
    lacks: () => !fresh().length && "Choose a folder with pictures that the pack lacks.",
    edits() {
      const known = templateNames();
      const roles =
        values.as === "templates" && values.role !== "sign" ? names().filter((name) => !known.includes(name)) : [];
      return [
        ...fresh().map(({ file, source }) => ({ do: "picture", file, from: source })),
        ...roles.map((name) => setKey(["templates", name, "role"], values.role)),
      ];
    },
    label: () => `imported ${counted(fresh().length, "sprite")}`,
    wanted: () => ({ characters: values.as === "gallery" }),
    draw: (pen, look) =>
      values.as === "gallery"
        ? drawCharacters(pen, look)
        : values.as === "pieces"
          ? drawCells(pen, look.board)
          : drawSight(pen, look),
    verdict(look) {
      if (!sprites.length) return null;
      if (values.as === "pieces") return boardVerdict(look.board);
      const wanted = new Set(names());
      if (values.as === "gallery") return characterVerdict(look, (name) => wanted.has(name));
      const found = unique(look.sight.hits.map((hit) => hit.name)).filter((name) => wanted.has(name));
      return found.length
        ? { mood: "good", words: `${found.length} of ${wanted.size} found` }
        : { words: "None found" };
    },
  };
}
