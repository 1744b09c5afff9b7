/**
 * Tells the server where this page is. `st.context.url` cannot: in a frame it gives the host page's
 * address, and it trims a page's name from the end of any prefix.
 * @param {{setTriggerValue: (name: string, value: string) => void}} component
 */
export default function ({ setTriggerValue }) {
  setTriggerValue("address", location.origin + location.pathname);
}
