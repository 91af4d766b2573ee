function loadPlotly(file) {
  // Relative to the address that the app was opened at, like Streamlit's own files.
  const src = new URL(file, performance.getEntriesByType("navigation")[0].name);
  return (window.thresholdLabPlotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror: reject }));
  }));
}
