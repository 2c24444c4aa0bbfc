// The container through which JupyterLab loads an extension. This one shares no packages with
// JupyterLab, so it is plain modules and needs no build.
{
  const beside = ((here) => (name) => new URL(name, here).href)(document.currentScript.src);

  (window._JUPYTERLAB ??= {})["mlsteps-slides"] = {
    init() {},
    async get() {
      const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: beside("slides.css") });
      document.head.append(style);
      const { activate } = await import(beside("plugin.js"));
      return () => ({ id: "mlsteps-slides:plugin", autoStart: true, activate });
    },
  };
}
