/** The palette as CSS variables for both themes. `hosts/assets.py` puts it before each bundle. */
declare const THEME_COLOURS: string;

/** Which orders have fixed colours, and how many colours there are. It also comes from `hosts/assets.py`. */
declare const ORDER_SLOTS: { count: number; first: string[]; plain: string };

/** esbuild loads a style sheet as its text. */
declare module "*.css" {
  const text: string;
  export default text;
}
