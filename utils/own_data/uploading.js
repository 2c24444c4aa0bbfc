// Sends the chosen file's name and, unless the file is over the limit, its bytes.
export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), { type: "file", ariaLabel: "Upload a file" });
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      model.send({ name: file.name }, undefined, file.size < model.get("limit") ? [await file.arrayBuffer()] : []);
      input.value = ""; // so that the same file can be chosen again
    };
    el.append(input);
  },
};
