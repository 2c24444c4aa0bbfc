// Moves a slider or a selection in the browser. It is put before the modules that use it.

function stepper(control) {
  const labels = control.get("_options_labels");
  const field = labels ? "index" : "value";
  const first = () => (labels ? 0 : control.get("min"));
  const last = () => (labels ? labels.length - 1 : control.get("max"));

  function goTo(position) {
    control.set(field, Math.min(Math.max(position, first()), last()));
    control.save_changes();
  }
  return {
    step: (direction) => goTo(control.get(field) + direction * (control.get("step") ?? 1)),
    rewind: () => goTo(first()),
    atEnd: () => control.get(field) >= last(),
  };
}
