// Reports that the reader has scrolled to within a screen of this place, or past it.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.closest("[data-testid=stMain]");
  const watcher = new IntersectionObserver(
    (changes) => {
      if (!changes.some((change) => change.isIntersecting)) return;
      watcher.disconnect();
      setStateValue("reached", true);
    },
    { root, rootMargin: "1000000px 0px 100%" },
  );
  let frame;
  // Until the text above it is shown, this place is at the top of the page.
  (function watch() {
    if (root.querySelector(`.st-key-${data.after}`)?.offsetHeight) watcher.observe(parentElement);
    else frame = requestAnimationFrame(watch);
  })();
  return () => (cancelAnimationFrame(frame), watcher.disconnect());
}
