// Calls to tapsight, which serves this page. A refusal becomes an Error with its cause.

async function post(path, body) {
  // Under the page's own policy some browsers would send no origin, and be turned away.
  const response = await fetch(path, { method: "POST", body, referrerPolicy: "same-origin" }).catch(() => {
    throw new Error("The editor has stopped. Run “tapsight pack edit” again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const ask = async (request) => (await post("ask", JSON.stringify(request))).json();
const upload = async (blob) => (await post("upload", blob)).json();
const fetchPicture = async (source) => (await post("ask", JSON.stringify({ picture: source }))).blob();

const packPictures = new Map();

/** A picture of the pack, fetched once for as long as its file stays the same. */
function packImage(file, alt = "") {
  const key = `${state.files[file]} ${file}`;
  if (!packPictures.has(key)) packPictures.set(key, fetchPicture({ pack: file }).then(URL.createObjectURL));
  const image = h("img", { alt, draggable: "false" });
  packPictures.get(key).then(
    (url) => (image.src = url),
    () => {},
  );
  return image;
}

// The edits that tapsight knows. Each names a file by its path in the pack.
const MANIFEST = "pack.yaml";
const setKey = (path, value, file = MANIFEST) => ({ do: "set", file, path, value });
const deleteFile = (file) => ({ do: "delete", file });
const cutPicture = (file, { source, box }) => ({ do: "picture", file, from: source, box });
