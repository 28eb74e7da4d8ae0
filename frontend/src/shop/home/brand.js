/** @param {string} name */
const folded = (name) => name.normalize('NFKC').trim().toLowerCase();

/** A brand is typed once for the home page and again for each product. @param {{ brand?: string }} product @param {string} brand */
export const isOfBrand = (product, brand) => folded(product.brand ?? '') === folded(brand);
