// A browser never frees a module, and anywidget loads one for each widget. Through this they share one.
export default {
  async render(context) {
    const modules = (globalThis.mlstepsModules ??= new Map());
    const source = context.model.get("source");
    if (!modules.has(source)) {
      modules.set(source, import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
    }
    return (await modules.get(source)).default.render(context);
  },
};
