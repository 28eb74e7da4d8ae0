/** The one place where a page takes in HTML. @param {{ html: string }} props `html` is what the server has sanitised */
export const RichText = ({ html }) => (
  <div class="rich" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />
);
